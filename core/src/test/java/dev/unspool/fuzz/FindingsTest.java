package dev.unspool.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.ZstdOutputStream;
import dev.unspool.base.Failure;
import dev.unspool.base.Malformed;
import dev.unspool.base.MappedFile;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Section;
import dev.unspool.linux.Proc;
import dev.unspool.perfdata.PerfData;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.perfdata.RecordType;
import dev.unspool.record.event.MadeMachine;
import dev.unspool.testing.MadeRecording;
import dev.unspool.testing.Tools;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code checks/fuzz} has found, each cut down to its cause. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FindingsTest {
  @TempDir Path dir;

  @Test
  void aCompressedRecordingLeavesNoDecoderBehind() throws IOException {
    MadeRecording made = new MadeRecording().event(0, 0).sample(1, 5, 1, 0x10);
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (ZstdOutputStream zstd = new ZstdOutputStream(packed).setWindowLog(27)) {
      zstd.write(made.takeRecords());
      zstd.flush();
      made.record(RecordType.COMPRESSED, 0, (Object) packed.toByteArray());
    }
    byte[] recording = made.asFile(8);
    long before = reservedKib();
    for (int i = 0; i < 100; i++) {
      RecordSource records = PerfData.of(Nowhere.mapped(recording)).records();
      assertThat(records.next().type()).isEqualTo(RecordType.SAMPLE);
      assertThat(records.next()).isNull();
    }
    assertThat(reservedKib() - before).as("of 100 windows of 128 MiB").isLessThan(2 << 20);
  }

  private static long reservedKib() {
    return Long.parseLong(
        Proc.status((int) ProcessHandle.current().pid(), "VmSize").replaceAll("\\D", ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {".rela.debug_info", ".symtab"})
  void aSectionIsNotRelocatedByItsOwnContent(String table) throws IOException {
    Tools.require("gcc");
    Tools.sh(dir, "echo 'int f() { return 1; }' | gcc -g -c -x c - -o module");
    ByteBuffer bytes =
        ByteBuffer.wrap(Files.readAllBytes(dir.resolve("module"))).order(ByteOrder.LITTLE_ENDIAN);
    List<String> names =
        ElfFile.of(MappedFile.of(bytes)).sections().stream().map(Section::name).toList();
    int linkAt = (int) bytes.getLong(0x28) + 64 * names.indexOf(table) + 40;
    bytes.putInt(linkAt, names.indexOf(".debug_info"));

    assertThatThrownBy(() -> ElfFile.of(MappedFile.of(bytes)).bytes(".debug_info"))
        .isInstanceOf(Malformed.class);
  }

  @Test
  void aPatternOfManyStarsIsMatchedInTime() {
    MadeMachine machine = new MadeMachine(dir);
    assertThatThrownBy(() -> machine.plan("plain", "sched:" + "*".repeat(200) + "x"))
        .isInstanceOf(Failure.class);
  }
}
