package dev.unspool.record.store;

import dev.unspool.perfdata.Chunk;
import dev.unspool.perfdata.Features;
import dev.unspool.perfdata.PerfDataWriter;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.pipeline.Sample;
import dev.unspool.record.mapping.LiveTasks;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the latest records in memory, and writes them only when it is asked to.
 *
 * <p>perf's {@code --overwrite} leaves them in the kernel's rings. Here they have been unwound, so
 * their stacks are whole and the same memory holds far more of them. They lie in segments, of which
 * the oldest is dropped. Its mappings and names live on in {@link #before}, which so describes the
 * tasks as they were at the first record that is kept, and with which each file begins.
 */
final class FlightRecorder implements Outlet {
  private static final int SEGMENTS = 32;
  private static final int LARGEST_SEGMENT = 1 << 20;

  private record Segment(ByteBuffer records, PartContents contents) {}

  private final OutputParts parts;
  private final Storage storage;
  private final int segmentSize;
  private final ArrayDeque<Segment> segments = new ArrayDeque<>();
  private final LiveTasks before = new LiveTasks();
  private final RawRecord.Pool pool = new RawRecord.Pool();
  private ByteBuffer filling;
  private PartContents contents = new PartContents();
  private long held;
  private int stretch;
  private long written = System.nanoTime();

  FlightRecorder(OutputParts parts, Storage storage) {
    this.parts = parts;
    this.storage = storage;
    segmentSize = (int) Math.min(LARGEST_SEGMENT, storage.window().bytes() / SEGMENTS);
    filling = allocate(segmentSize + 2 * PerfDataWriter.MAX_RECORD_SIZE);
    parts.postpone();
  }

  private static ByteBuffer allocate(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
  }

  /** A sample stays in one segment with the records that define its frames, however many. */
  @Override
  public ByteBuffer room() {
    if (filling.remaining() < PerfDataWriter.MAX_RECORD_SIZE) {
      filling = allocate(2 * filling.capacity()).put(filling.flip());
    }
    return filling;
  }

  @Override
  public void note(Sample sample) {
    contents.note(sample, _ -> {});
    sealIfFull();
  }

  @Override
  public void note(RawRecord record) {
    sealIfFull();
  }

  private void sealIfFull() {
    if (filling.position() >= segmentSize) {
      seal();
      while (held > storage.window().bytes() && segments.size() > 1) {
        dropOldest();
      }
    }
  }

  private void seal() {
    segments.add(new Segment(allocate(filling.position()).put(filling.flip()), contents));
    held += filling.position();
    filling.clear();
    contents = new PartContents();
    stretch++;
  }

  private void dropOldest() {
    Segment oldest = segments.remove();
    held -= oldest.records().capacity();
    RecordSource records = recordsOf(oldest);
    for (RawRecord record; (record = records.next()) != null; record.release()) {
      before.apply(record);
    }
  }

  private RecordSource recordsOf(Segment segment) {
    ByteBuffer bytes = segment.records();
    Chunk chunk = new Chunk(bytes, null);
    return new RecordSource() {
      private int at;

      @Override
      public @Nullable RawRecord next() {
        if (at == bytes.capacity()) {
          return null;
        }
        RawRecord record = pool.take(chunk, at, RawRecord.sizeAt(bytes, at), 0);
        at += record.size();
        return record;
      }
    };
  }

  @Override
  public int stretch() {
    return stretch;
  }

  @Override
  public boolean isDue() {
    return storage.rotation().isDue(held + filling.position(), System.nanoTime() - written);
  }

  @Override
  public boolean reaches(long bytes) {
    return parts.bytes() >= bytes;
  }

  /** A recording's files have no sample in common, so that they can be added up. */
  @Override
  public void switchOutput() throws IOException {
    write(new Features());
    while (storage.window().isRecording() && !segments.isEmpty()) {
      dropOldest();
    }
  }

  @Override
  public void finish(Features late) throws IOException {
    if (storage.window().isRecording()) {
      write(late);
    }
  }

  private void write(Features late) throws IOException {
    seal();
    OutputPart part = parts.begin(before);
    for (Segment segment : segments) {
      part.write(recordsOf(segment));
      part.note(segment.contents());
    }
    parts.finish(part, late);
    written = System.nanoTime();
  }
}
