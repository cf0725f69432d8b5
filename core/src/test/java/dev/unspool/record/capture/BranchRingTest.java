package dev.unspool.record.capture;

import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.sh;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.elf.Binaries;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Chunk;
import dev.unspool.perfdata.Damage;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Features;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.Payload;
import dev.unspool.perfdata.PerfData;
import dev.unspool.perfdata.PerfDataWriter;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SampleType;
import dev.unspool.perfdata.TimeOrder;
import dev.unspool.pipeline.InputMode;
import dev.unspool.pipeline.KernelListener;
import dev.unspool.pipeline.Pipeline;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.record.store.SampleEncoder;
import dev.unspool.testing.MadeRecording;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plays the kernel: writes branch records into a ring, and follows them from there to the file. */
class BranchRingTest {
  private static final int RING_SIZE = 1 << 11;
  private static final long WITH_INDEX_AND_COUNTERS = 8 | 1 << 17 | 1 << 19;

  @TempDir Path folder;

  /** Gives the samples as they are stored, each event's cut to the depth at its index. */
  private static List<byte[]> throughRing(Header header, List<byte[]> records, int... depths) {
    Backlog backlog = new Backlog();
    Copier copier = new Copier(header.events(), backlog, Long.MAX_VALUE);
    Chunk ring = new Chunk(ByteBuffer.allocate(RING_SIZE).order(ByteOrder.nativeOrder()), null);
    long head = 0;
    for (byte[] record : records) {
      for (int i = 0; i < record.length; i++) {
        ring.bytes().put((int) ((head + i) % RING_SIZE), record[i]);
      }
      head += copier.copy(ring, head);
    }
    assertThat(head).as("the ring has wrapped").isGreaterThan(RING_SIZE);
    backlog.publish();
    backlog.end();
    List<byte[]> stored = new ArrayList<>();
    ByteBuffer out = ByteBuffer.allocate(1 << 16).order(ByteOrder.nativeOrder());
    new Pipeline(
            InputMode.STORED,
            header,
            new Binaries(BinaryFinder.local()),
            KernelListener.NONE,
            StackOptions.WHOLE,
            SampleFilter.ALL,
            sample -> {
              Event event = sample.event();
              int depth = depths[event.index() % depths.length];
              new SampleEncoder(event, event.attr(), depth).encode(sample, out.clear());
              stored.add(Arrays.copyOf(out.array(), out.position()));
            })
        .run(new TimeOrder(backlog, header.events()), new Damage());
    return stored;
  }

  private static byte[] madeSample(int number, int entries) {
    Payload body = new Payload().u64(number % 2 + 1).u64(0x1000).u32(7).u32(7).u64(number + 1);
    body.u64(entries).u64(number % 32);
    for (int i = 0; i < entries; i++) {
      body.u64(1000L * number + i).u64(2000L * number + i).u64(i << 4 | 2);
    }
    for (int i = 0; i < entries; i++) {
      body.u64(500 + i);
    }
    return new Payload().record(RecordType.SAMPLE, RawRecord.USER_MODE, body.u64(42)).toBytes();
  }

  @Test
  void eachEventKeepsItsNewestEntriesWithTheirCounters() {
    Header header = new Header(ByteOrder.nativeOrder());
    Attr attr =
        Attr.empty()
            .with(
                Field.SAMPLE_TYPE,
                MadeRecording.BASIC | SampleType.BRANCH_STACK | SampleType.DATA_SRC)
            .with(Field.SAMPLE_ID_ALL, 1)
            .with(Field.BRANCH_SAMPLE_TYPE, WITH_INDEX_AND_COUNTERS);
    header.events().add(attr, new long[] {1});
    header.events().add(attr, new long[] {2});
    List<byte[]> sent = new ArrayList<>();
    List<byte[]> expected = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      sent.add(madeSample(i, i % 33));
      expected.add(madeSample(i, Math.min(i % 33, i % 2 == 0 ? 4 : 32)));
    }
    assertThat(throughRing(header, sent, 4, 0)).containsExactlyElementsOf(expected);
  }

  /** The kernel gives counters to all events of a group, and no index to an absent stack. */
  @Test
  void theSizeOfARecordSettlesWhatItsAttributeDoesNot() {
    Header header = new Header(ByteOrder.nativeOrder());
    Attr attr =
        Attr.empty()
            .with(
                Field.SAMPLE_TYPE,
                MadeRecording.BASIC | SampleType.BRANCH_STACK | SampleType.DATA_SRC)
            .with(Field.SAMPLE_ID_ALL, 1);
    header.events().add(attr.with(Field.BRANCH_SAMPLE_TYPE, 8 | 1 << 17), new long[] {1});
    header
        .events()
        .add(attr.with(Field.BRANCH_SAMPLE_TYPE, WITH_INDEX_AND_COUNTERS), new long[] {2});
    List<byte[]> sent = new ArrayList<>();
    List<byte[]> expected = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      sent.add(madeSample(i, 8));
      expected.add(madeSample(i, 4));
    }
    Payload start = new Payload().u64(1).u64(0x1000).u32(7).u32(7).u64(99).u64(0);
    Payload indexed = new Payload().bytes(start.toBytes()).u64(-1);
    sent.add(new Payload().record(RecordType.SAMPLE, RawRecord.USER_MODE, start.u64(42)).toBytes());
    expected.add(
        new Payload().record(RecordType.SAMPLE, RawRecord.USER_MODE, indexed.u64(42)).toBytes());
    assertThat(throughRing(header, sent, 4)).containsExactlyElementsOf(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "quipper/branch-4.14.data",
        "quipper/raw_callgraph_branch-3.4.data",
        "quipper/branch_stack_hw_index.data"
      })
  void perfFindsTheNewestEntriesOfRealRecords(String name) throws IOException {
    Path original = PROJECT.resolve("../shared/corpus/public/" + name);
    assumeTrue(Files.exists(original), "there are no real records in ../shared");
    require("perf");
    PerfData data = PerfData.open(original.toString());
    List<byte[]> samples = new ArrayList<>();
    RecordSource records = data.records();
    for (RawRecord record; (record = records.next()) != null; record.release()) {
      if (record.type() == RecordType.SAMPLE) {
        ByteBuffer copy = ByteBuffer.allocate(record.size());
        record.copyTo(copy, record.at(), record.end());
        samples.add(copy.array());
      }
    }
    try (FileChannel file = FileChannel.open(folder.resolve("cut.data"), CREATE, WRITE)) {
      PerfDataWriter writer =
          new PerfDataWriter(file, false, data.header().events().all(), new Features(), 0);
      for (byte[] sample : throughRing(data.header(), samples, 5)) {
        writer.room().put(sample);
      }
      writer.finish(new Features());
    }
    String entries =
        "perf script -f -i $1 -F brstack | awk -v most=$2 'NF { if (NF > most) NF = most; $1 = $1;"
            + " print }' | sort";
    assertThat(sh(folder, entries, "cut.data", 99))
        .contains("0x")
        .isEqualTo(sh(folder, entries, original, 5));
  }
}
