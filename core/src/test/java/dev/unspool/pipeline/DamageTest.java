package dev.unspool.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import dev.unspool.base.Failure;
import dev.unspool.input.Input;
import dev.unspool.input.SearchPaths;
import dev.unspool.perfdata.Context;
import dev.unspool.perfdata.PerfData;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SampleType;
import dev.unspool.testing.MadeRecording;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DamageTest {
  private static final int SAMPLES = 20;
  private static final int SAMPLE_SIZE = 64;
  private static final int FIRST_SAMPLE = 104 + 8 + 128 + 16;

  private static MadeRecording samples() {
    MadeRecording made = new MadeRecording().event(SampleType.CALLCHAIN, 0);
    for (long time = 1; time <= SAMPLES; time++) {
      made.sample(1, 5, time, 0x1000, 2L, Context.USER, 0x1000L);
    }
    return made;
  }

  @Test
  void aFileCutAnywhereGivesEveryWholeSampleAndSaysSo() {
    byte[] file = samples().asFile(8);
    for (int size = 8; size < file.length; size++) {
      byte[] cut = Arrays.copyOf(file, size);
      if (size < FIRST_SAMPLE) {
        assertThatThrownBy(() -> new Reader(cut)).hasMessageContainingAll("truncated", "offset");
      } else {
        Reader reader = new Reader(cut);
        assertThat(reader.times()).hasSize(Math.min(SAMPLES, (size - FIRST_SAMPLE) / SAMPLE_SIZE));
        assertThat(reader.warnings()).singleElement().asString().contains("truncated");
      }
    }
  }

  @Test
  void aCutPipeNamesTheRecordThatItEndsIn() {
    byte[] pipe = samples().asPipe();
    Reader reader = new Reader(Arrays.copyOf(pipe, pipe.length - 1));
    assertThat(reader.times()).hasSize(SAMPLES - 1);
    assertThat(reader.warnings())
        .containsExactly(
            "truncated: the record at offset " + (pipe.length - SAMPLE_SIZE) + " is incomplete");
  }

  /** A page that has gone ends the JVM if it is native code that reads it. */
  @Test
  void zstdReadsNothingFromAFileThatMayShrink(@TempDir Path dir) throws IOException {
    MadeRecording made = new MadeRecording().event(0, 0);
    for (int i = 0; i < 1000; i++) {
      made.record(RecordType.FINISHED_INIT, 0, new byte[4000]);
    }
    made.record(RecordType.COMPRESSED, 0, Zstd.compress(made.takeRecords()));
    Path file = Files.write(dir.resolve("perf.data"), made.asFile(8));
    RecordSource records = PerfData.open(file.toString()).records();
    records.next().release();
    Files.write(file, new byte[0]);

    assertThat(Stream.generate(records::next).takeWhile(Objects::nonNull).count()).isEqualTo(999);
  }

  @Test
  void theFileOfAKilledRecorderGivesEverySample() {
    byte[] file = Arrays.copyOf(samples().asFile(8), FIRST_SAMPLE + SAMPLES * SAMPLE_SIZE);
    ByteBuffer.wrap(file).putLong(48, 0);
    Reader reader = new Reader(file);
    assertThat(reader.times()).hasSize(SAMPLES);
    assertThat(reader.warnings()).singleElement().asString().contains("killed");
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "0, -1", "40, 2305843009213693952", "40, 3"})
  void aDamagedSampleCostsOnlyItself(int field, long value) {
    byte[] file = samples().asFile(8);
    int sample = FIRST_SAMPLE + 4 * SAMPLE_SIZE;
    ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).putLong(sample + field, value);
    Reader reader = new Reader(file);
    assertThat(reader.times()).hasSize(SAMPLES - 1).doesNotContain(5L);
    assertThat(reader.warnings())
        .singleElement()
        .asString()
        .startsWith("damaged at offset " + sample);
  }

  @ParameterizedTest
  @CsvSource({
    "'', empty",
    "1f8b0800, gzip",
    "28b52ffd, zstd",
    "fd377a585a00, xz",
    "425a6839314159265359, bzip2",
    "7f454c46, not a perf.data"
  })
  void anotherKindOfFileIsNamed(String start, String cause, @TempDir Path dir) throws IOException {
    Path file = Files.write(dir.resolve("other"), HexFormat.of().parseHex(start));
    SearchPaths none = SearchPaths.local(null, List.of(), null, null, null, null);
    assertThatThrownBy(() -> Input.openRecording(file.toString(), none))
        .hasMessageContaining(cause);
  }

  @Test
  void randomDamageGivesSamplesOrAMessage() {
    Random random = new Random(1);
    MadeRecording made = samples().mmap(5, 1, 0x1000, 0x1000, "/absent").round();
    int read = 0;
    for (int round = 0; round < 2000; round++) {
      byte[] file = round % 2 == 0 ? made.asFile(8) : made.asPipe();
      for (int i = 0; i < 6; i++) {
        file[random.nextInt(file.length)] = (byte) (random.nextBoolean() ? 0xff : random.nextInt());
      }
      try {
        read += new Reader(file).times().isEmpty() ? 0 : 1;
      } catch (Failure failure) {
        assertThat(failure.message()).containsPattern("offset|not a perf.data");
      }
    }
    assertThat(read).isGreaterThan(1000);
  }
}
