package dev.unspool.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.ZstdOutputStream;
import dev.unspool.base.Failure;
import dev.unspool.linux.Proc;
import dev.unspool.perfdata.PerfData;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.perfdata.RecordType;
import dev.unspool.record.event.MadeMachine;
import dev.unspool.testing.MadeRecording;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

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

  @Test
  void aPatternOfManyStarsIsMatchedInTime() {
    MadeMachine machine = new MadeMachine(dir);
    assertThatThrownBy(() -> machine.plan("plain", "sched:" + "*".repeat(200) + "x"))
        .isInstanceOf(Failure.class);
  }
}
