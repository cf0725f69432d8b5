package dev.unspool.pipeline;

import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import dev.unspool.base.ExpansionLimit;
import dev.unspool.base.Failure;
import dev.unspool.base.MappedFile;
import dev.unspool.elf.ElfFile;
import dev.unspool.input.Input;
import dev.unspool.input.SearchPaths;
import dev.unspool.perfdata.Events;
import dev.unspool.perfdata.RecordType;
import dev.unspool.testing.MadeRecording;
import dev.unspool.testing.Tools;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What docs/limits.md promises, where the parser's own test does not cover it. */
class LimitsTest {
  @TempDir Path dir;

  @Test
  void tooManyEventsAreRefused() {
    MadeRecording made = new MadeRecording();
    for (int i = 0; i < Events.LIMIT; i++) {
      made.event(0, 0);
    }
    assertThat(new Reader(made.sample(1, 1, 5, 1).asFile(8)).times()).containsExactly(5L);
    assertThatThrownBy(() -> new Reader(made.event(0, 0).asFile(8)))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("limit of 10000 events");
  }

  @Test
  void compressedRecordsEndWhereTheyExpandTooFar() {
    // A record of hardware trace that claims the terabyte which follows it.
    byte[] claim = new MadeRecording().record(RecordType.AUXTRACE, 0, 1L << 40).takeRecords();
    byte[] zeros = Zstd.compress(new byte[4 << 20]);
    ByteBuffer packed = ByteBuffer.allocate(60_000).order(ByteOrder.LITTLE_ENDIAN);
    for (packed.put(Zstd.compress(claim)); packed.remaining() >= zeros.length; ) {
      packed.put(zeros);
    }
    MadeRecording made = new MadeRecording().event(0, 0).sample(1, 1, 5, 1);
    made.record(RecordType.COMPRESSED2, 0, (long) packed.position(), packed.array());
    Reader reader = new Reader(made.asFile(8));
    assertThat(reader.times()).containsExactly(5L);
    assertThat(reader.warnings()).anyMatch(text -> text.contains("limit of 10000 times"));
  }

  @Test
  void recordsMayExpandFurtherThanProfiles() {
    ExpansionLimit.OF_PROFILES.check(1, 256 << 20);
    ExpansionLimit.OF_RECORDS.check(1 << 20, 2500L << 20);
    assertThatThrownBy(() -> ExpansionLimit.OF_PROFILES.check(1 << 20, 2500L << 20))
        .hasMessageContaining("limit of 1000 times");
  }

  @Test
  void aTextStackOfTooManyFramesIsRefused() {
    int frames = StackOptions.UNLIMITED + 1;
    assertTooDeep(Tools.write(dir, "folded", "a;".repeat(frames) + "b 1\n"));
    assertTooDeep(
        Tools.write(dir, "script", "a 1 1.000000: 1 cycles:\n" + "\t1 f (/a)\n".repeat(frames)));
  }

  @Test
  void aPprofStackCountsItsInlinedFrames() throws IOException {
    // A type of value, a sample with location 1 1,100 times, that location with 1,000 lines, "".
    String profile =
        ("0a00" + "12d1080acc08" + "01".repeat(1100) + "1001")
            + ("22d20f0801" + "2200".repeat(1000) + "3200");
    assertTooDeep(Files.write(dir.resolve("pprof"), HexFormat.of().parseHex(profile)));
  }

  private static void assertTooDeep(Path file) {
    assertThatThrownBy(() -> open(file))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("limit of 1048576 frames");
  }

  @ParameterizedTest
  @CsvSource({"100, 30000", "2000000, 0"})
  void sectionsMayShareANameUnlessItIsHuge(int length, int sections) {
    ByteBuffer file = ByteBuffer.allocate(4 << 20).order(ByteOrder.LITTLE_ENDIAN);
    int names = 2_000_000;
    file.putInt(0x464c457f).put((byte) 2).put((byte) 1);
    file.putLong(40, 64).putShort(58, (short) 64).putShort(60, (short) 30000);
    file.putLong(64 + 24, names).putLong(64 + 32, length + 1L); // section 0 holds the names
    Arrays.fill(file.array(), names, names + length, (byte) 'a');
    assertThat(ElfFile.of(MappedFile.of(file.clear())).sections()).hasSize(sections);
  }

  @Test
  void anInputMayBePackedTwice() {
    Tools.require("gzip");
    sh(dir, "echo 'a;b 1' | gzip | gzip >twice; gzip <twice >thrice");
    assertThatCode(() -> open(dir.resolve("twice"))).doesNotThrowAnyException();
    assertThatThrownBy(() -> open(dir.resolve("thrice"))).hasMessageContaining("with gzip");
  }

  @Test
  void anInputMayNotAskXzForTooMuchMemory() {
    Tools.require("xz");
    sh(dir, "echo 'a;b 1' | xz -T1 --lzma2=dict=256MiB,mf=hc3 >greedy");
    assertThatThrownBy(() -> open(dir.resolve("greedy"))).hasMessageContaining("limit was 262144");
  }

  private static Input open(Path file) {
    return Input.open(file.toString(), new SearchPaths(null, List.of(), null, null, null, null));
  }
}
