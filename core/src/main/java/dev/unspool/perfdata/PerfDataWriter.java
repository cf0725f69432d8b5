package dev.unspool.perfdata;

import dev.unspool.base.Blocking;
import dev.unspool.base.Failure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes records that are in order of time, as a file or a pipe that perf 6.1 can read. */
public final class PerfDataWriter {
  public static final int MAX_RECORD_SIZE = 0xfff8;

  private static final int BUFFER_SIZE = 1 << 19;
  private static final int DATA_SIZE_AT = 48;

  private final FileChannel channel;
  private final boolean isPipe;
  private final Features features;
  private final @Nullable Compressor compressor;
  private final ByteOrder order;
  private final ByteBuffer buffer;
  private final ByteBuffer round;
  private final long dataStart;
  private long size;

  /**
   * Writes the header.
   *
   * @param events their attributes must be of one size, and their byte order is the recording's
   * @param known the features that need not wait for the end
   * @param level zstd's level, or 0 for no compression
   */
  public PerfDataWriter(
      FileChannel channel, boolean isPipe, List<Event> events, Features known, int level)
      throws IOException {
    this.channel = channel;
    this.isPipe = isPipe;
    order = events.getFirst().attr().order();
    buffer = ByteBuffer.allocateDirect(BUFFER_SIZE).order(order);
    features = known.copy();
    features.describe(events);
    compressor = level == 0 ? null : new Compressor(level, order);
    if (compressor != null) {
      features.put(Feature.COMPRESSED, compressor.description());
    }
    round = wrap(new Payload(order).record(RecordType.FINISHED_ROUND, 0, new Payload(order)));
    write(wrap(isPipe ? pipeHeader(events) : fileHeader(events)));
    dataStart = size;
  }

  private Payload pipeHeader(List<Event> events) {
    Payload out = magic().u64(Magic.SIZE);
    for (Event event : events) {
      Payload body = new Payload(order).bytes(event.attr().toBytes()).words(event.ids());
      if (RawRecord.HEADER_SIZE + body.size() > MAX_RECORD_SIZE) {
        throw new Failure("a pipe cannot describe so many threads and CPUs; record into a file");
      }
      out.record(RecordType.HEADER_ATTR, 0, body);
    }
    features.addRecords(out);
    for (Event event : events) {
      if (event.ids().length > 0) {
        Payload update =
            new Payload(order).u64(Header.UPDATE_NAME).u64(event.ids()[0]).padded(event.name(), 8);
        out.record(RecordType.EVENT_UPDATE, 0, update);
      }
    }
    return out;
  }

  /** Between attributes and data, where perf never looks, an unfinished file has its features. */
  private Payload fileHeader(List<Event> events) {
    Payload ids = new Payload(order);
    Payload attrs = new Payload(order);
    for (Event event : events) {
      attrs.bytes(event.attr().toBytes());
      attrs.u64(FileLayout.HEADER_SIZE + (long) ids.size()).u64(8L * event.ids().length);
      ids.words(event.ids());
    }
    Payload early = new Payload(order);
    features.addRecords(early);
    long attrsAt = FileLayout.HEADER_SIZE + (long) ids.size();
    Payload out = magic().u64(FileLayout.HEADER_SIZE).u64(attrs.size() / events.size());
    out.u64(attrsAt).u64(attrs.size()).u64(attrsAt + attrs.size() + early.size());
    out.bytes(new byte[FileLayout.HEADER_SIZE - DATA_SIZE_AT]);
    return out.bytes(ids.toBytes()).bytes(attrs.toBytes()).bytes(early.toBytes());
  }

  private Payload magic() {
    return new Payload(order).u64(Magic.WORD);
  }

  /** The buffer at whose position the caller puts one whole record. */
  public ByteBuffer room() throws IOException {
    if (buffer.remaining() < MAX_RECORD_SIZE) {
      flush();
    }
    return buffer;
  }

  /** Passes on the records so far, as one round. */
  public void flush() throws IOException {
    if (buffer.position() == 0) {
      return;
    }
    buffer.flip();
    while (buffer.hasRemaining()) {
      write(compressor == null ? buffer : compressor.nextRecord(buffer));
    }
    buffer.clear();
    write(round.clear());
  }

  /** The bytes written so far. */
  public long size() {
    return size;
  }

  /** Completes the recording. A pipe has no place for the {@code late} features. */
  public void finish(Features late) throws IOException {
    flush();
    if (compressor != null) {
      compressor.close();
    }
    if (isPipe) {
      return;
    }
    write(round.clear()); // a data size of 0 would mark the file as unfinished
    long dataSize = size - dataStart;
    features.sections.putAll(late.sections);
    BitSet present = new BitSet();
    Payload table = new Payload(order);
    long at = size + (long) FileLayout.SECTION_SIZE * features.sections.size();
    for (var section : features.sections.entrySet()) {
      present.set(section.getKey());
      table.u64(at).u64(section.getValue().length);
      at += section.getValue().length;
    }
    try {
      write(wrap(table));
      for (byte[] payload : features.sections.values()) {
        write(ByteBuffer.wrap(payload));
      }
    } catch (IOException full) {
      channel.truncate(dataStart + dataSize); // or the sections would be taken for records
      throw full;
    }
    Payload rest = new Payload(order).u64(dataSize).bytes(new byte[FileLayout.SECTION_SIZE]);
    rest.words(Arrays.copyOf(present.toLongArray(), Feature.COUNT / Long.SIZE));
    for (ByteBuffer bytes = wrap(rest); bytes.hasRemaining(); ) {
      channel.write(bytes, DATA_SIZE_AT + bytes.position());
    }
  }

  private static ByteBuffer wrap(Payload payload) {
    return ByteBuffer.wrap(payload.toBytes());
  }

  private void write(ByteBuffer bytes) throws IOException {
    int start = bytes.position();
    try {
      Blocking.writeAll(channel, bytes);
    } finally {
      size += bytes.position() - start;
    }
  }
}
