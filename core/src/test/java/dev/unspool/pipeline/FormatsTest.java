package dev.unspool.pipeline;

import static dev.unspool.testing.MadeRecording.USER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.ZstdOutputStream;
import dev.unspool.perfdata.BranchFlag;
import dev.unspool.perfdata.Context;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.PerfData;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SampleType;
import dev.unspool.testing.MadeRecording;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The kinds of perf.data that exist in the wild. */
class FormatsTest {
  @ParameterizedTest
  @CsvSource({
    "little, 64, 8",
    "little, 128, 4",
    "little, 144, 0",
    "little, 200, 8",
    "big, 96, 8",
    "big, 112, 4",
    "big, 136, 0"
  })
  void readsAnyByteOrderAttributeSizeAndWordSizeAsFileOrPipe(String end, int attrSize, int word) {
    boolean isBig = end.equals("big");
    long mispredictedAfterNineCycles = isBig ? 1L << 63 | 9L << 44 : 1 | 9 << 4;
    MadeRecording made =
        new MadeRecording(isBig ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN, attrSize)
            .event(SampleType.CPU | SampleType.PERIOD | SampleType.CALLCHAIN, 0)
            .event(SampleType.BRANCH_STACK, 0)
            .feature(Feature.ARCH, 8, "s390x")
            .sample(2, 5, 20, 0x1020, 1L, 0x10L, 0x20L, mispredictedAfterNineCycles)
            .sample(1, 5, 10, 0x1010, 3, 0, 99L, 3L, Context.USER, 0x1010L, 0x1050L)
            .record(RecordType.COMM, USER, 5, 5, "work", 5, 5, 1L, 2L);
    Reader reader = new Reader(word == 0 ? made.asPipe() : made.asFile(word));

    assertThat(reader.each(FormatsTest::describe))
        .containsExactly(
            "cpu-clock work cpu 3 period 99 [4112, 4176]",
            "task-clock work cpu -1 period 7 [] 16>32 missed 1 cycles 9");
    assertThat(reader.analysis().header().text(Feature.ARCH)).isEqualTo("s390x");
    assertThat(reader.warnings()).isEmpty();
  }

  @Test
  void readsRecordsThatLieAcrossTheWindowsOfALongFile(@TempDir Path dir) throws IOException {
    MadeRecording made = new MadeRecording().event(SampleType.RAW, 0);
    for (int time = 1; time <= 1000; time++) {
      int size = 8 * (time * time % 8000) + 4;
      made.sample(1, 5, time, 0x1000, size, new byte[size]);
      if (time % 100 == 0) {
        made.round();
      }
    }
    Path file = Files.write(dir.resolve("long.data"), made.asFile(8));
    assertThat(Files.size(file)).isGreaterThan(20 << 20);
    Reader reader = new Reader(PerfData.open(file.toString()));

    assertThat(reader.times()).isEqualTo(LongStream.rangeClosed(1, 1000).boxed().toList());
    assertThat(reader.warnings()).isEmpty();
  }

  private static String describe(Sample sample) {
    var fields = sample.fields();
    String text =
        "%s %s cpu %d period %d %s"
            .formatted(
                sample.event().name(),
                sample.task().comm(),
                fields.cpu(),
                sample.period(),
                Reader.addresses(sample));
    return fields.branchCount() == 0
        ? text
        : "%s %d>%d missed %d cycles %d"
            .formatted(
                text,
                fields.branchFrom(0),
                fields.branchTo(0),
                fields.branchFlag(0, BranchFlag.MISPREDICTED),
                fields.branchFlag(0, BranchFlag.CYCLES));
  }

  @Test
  void aGroupGivesASampleForEachCounterThatMoved() {
    long groupWithIdsAndTime = 8 | 4 | 1;
    MadeRecording made =
        new MadeRecording()
            .event(SampleType.READ, groupWithIdsAndTime)
            .event(SampleType.READ, groupWithIdsAndTime)
            .sample(1, 5, 10, 0x10, 2L, 555L, 100L, 1L, 40L, 2L)
            .sample(1, 5, 20, 0x10, 2L, 666L, 250L, 1L, 40L, 2L);
    assertThat(new Reader(made.asFile(8)).each(s -> s.event().name() + " " + s.period()))
        .containsExactly("cpu-clock 100", "task-clock 40", "cpu-clock 150");
  }

  @Test
  void anInheritedCounterIsReadForEachThreadApart() {
    MadeRecording made =
        new MadeRecording()
            .event(SampleType.READ, 4, 1)
            .sample(1, 5, 10, 0x10, 100L, 1L)
            .sample(1, 6, 20, 0x10, 130L, 1L)
            .sample(1, 5, 30, 0x10, 110L, 1L);
    assertThat(new Reader(made.asFile(8)).each(Sample::period)).containsExactly(100L, 130L, 10L);
  }

  @Test
  void aLossThatIsStatedTwiceIsToldOnce() {
    MadeRecording made =
        new MadeRecording()
            .event(0, 0)
            .sample(1, 5, 1, 0x10)
            .side(RecordType.LOST, 0, 5, 2, 1L, 30L)
            .side(RecordType.LOST_SAMPLES, 0, 5, 3, 30L);
    Reader reader = new Reader(made.asFile(8));
    assertThat(reader.times()).hasSize(1);
    assertThat(reader.warnings()).singleElement().asString().startsWith("30 samples were lost");
  }

  @Test
  void aDirectoryWithoutOneOfItsFilesIsReadWithAWarning(@TempDir Path folder) throws IOException {
    MadeRecording made = new MadeRecording().event(0, 0).feature(Feature.DIRECTORY_FORMAT, 1L);
    Files.write(folder.resolve("data.1"), made.sample(1, 5, 10, 1).takeRecords());
    Files.write(folder.resolve("data"), made.round().asFile(8));
    Reader reader = new Reader(PerfData.open(folder.toString()));
    assertThat(reader.times()).containsExactly(10L);
    assertThat(reader.warnings()).singleElement().asString().contains("missing");
    assertThatThrownBy(() -> PerfData.open(folder + "/data")).hasMessageContaining("directory");
  }

  @Test
  void deferredUserFramesJoinEverySampleWithTheirCookie() {
    long deferred = -640;
    long inKernel = 0xffffffff81000000L;
    MadeRecording made = new MadeRecording().event(SampleType.CALLCHAIN | SampleType.WEIGHT, 0, 38);
    long time = 0;
    for (long cookie : new long[] {76, 77, 77}) {
      made.sample(1, 5, ++time, inKernel, 4L, Context.KERNEL, inKernel, deferred, cookie, time);
    }
    made.sample(1, 6, ++time, inKernel, 4L, Context.KERNEL, inKernel, deferred, 77L, time);
    made.side(RecordType.CALLCHAIN_DEFERRED, 0, 5, 9, 77L, 2L, 0x10L, 0x20L);

    assertThat(
            new Reader(made.asFile(8)).each(s -> List.of(s.fields().weight(), Reader.addresses(s))))
        .containsExactly(
            List.of(1L, List.of(inKernel)),
            List.of(2L, List.of(inKernel, 0x10L, 0x20L)),
            List.of(3L, List.of(inKernel, 0x10L, 0x20L)),
            List.of(4L, List.of(inKernel)));
  }

  @Test
  void passesOverUnknownRecordsAndWhatFollowsATrace() {
    MadeRecording made =
        new MadeRecording()
            .event(0, 0)
            .side(40, 0, 5, 1, 1L)
            .record(99, 0, new byte[13])
            .record(RecordType.AUXTRACE, 0, 21L, 0L)
            .raw(new byte[21])
            .record(32769, 1, new byte[8])
            .raw(new byte[1 << 16])
            .sample(1, 5, 10, 0x10);
    Reader reader = new Reader(made.asFile(8));
    assertThat(reader.times()).containsExactly(10L);
    assertThat(reader.warnings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {RecordType.COMPRESSED, RecordType.COMPRESSED2})
  void compressedRecordsAreOneStreamThatRecordsStraddle(int type) throws IOException {
    MadeRecording made = new MadeRecording().event(SampleType.RAW, 0);
    int count = 3000; // several chunks of memory
    for (long time = 1; time <= count; time++) {
      made.sample(1, 5, time, 0x10, 1004, new byte[1004]);
    }
    byte[] plain = made.takeRecords();
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (ZstdOutputStream zstd = new ZstdOutputStream(packed)) {
      for (int at = 0; at < plain.length; at += 300_001) {
        zstd.write(plain, at, Math.min(300_001, plain.length - at));
        zstd.flush();
        byte[] part = packed.toByteArray();
        packed.reset();
        if (type == RecordType.COMPRESSED) {
          made.record(type, 0, part).round();
        } else {
          made.record(type, 0, (long) part.length, Arrays.copyOf(part, (part.length + 7) & ~7))
              .round();
        }
      }
    }
    Reader reader = new Reader(made.asFile(8));
    assertThat(reader.times()).isEqualTo(LongStream.rangeClosed(1, count).boxed().toList());
    assertThat(reader.warnings()).isEmpty();
  }

  @Test
  void theFilesOfADirectoryAreMergedByTime(@TempDir Path folder) throws IOException {
    MadeRecording made = new MadeRecording().event(0, 0);
    Files.write(
        folder.resolve("data.0"), made.sample(1, 5, 30, 1).sample(1, 5, 20, 1).takeRecords());
    Files.write(
        folder.resolve("data.1"), made.sample(1, 5, 10, 1).sample(1, 5, 40, 1).takeRecords());
    Files.write(folder.resolve("data"), made.mmap(5, 0, 0, 9, "/a").asFile(8));
    assertThat(new Reader(PerfData.open(folder.toString())).times())
        .containsExactly(10L, 20L, 30L, 40L);
  }

  @Test
  void aRoundReleasesOnlyWhatTheRoundBeforeItReached() {
    MadeRecording made = new MadeRecording().event(0, 0);
    for (long[] round : new long[][] {{1, 4, 2}, {6, 3, 5}, {7, 2}}) {
      Arrays.stream(round).forEach(time -> made.sample(1, 5, time, 1));
      made.round();
    }
    // The second 2 is late. As in perf, it is kept and comes out of order.
    assertThat(new Reader(made.asFile(8)).times()).containsExactly(1L, 2L, 3L, 4L, 2L, 5L, 6L, 7L);
  }
}
