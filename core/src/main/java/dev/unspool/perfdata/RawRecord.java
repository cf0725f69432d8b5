package dev.unspool.perfdata;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * A record where it lies. Whoever gets one from a {@link RecordSource} passes it on or releases it,
 * on the thread that got it; then both this object and its bytes are used again.
 */
public final class RawRecord {
  public static final int HEADER_SIZE = 8;

  private static final int CPU_MODE = 7;
  static final int KERNEL_MODE = 1;
  public static final int USER_MODE = 2;

  /** In the flags of a SWITCH record. */
  public static final int SWITCH_OUT = 0x2000;

  public static final int SWITCH_PREEMPTED = 0x4000;

  private static final int SIZE_AT = 6;

  /** Makes records without allocating, once enough have been released. */
  public static final class Pool {
    private final ArrayDeque<RawRecord> free = new ArrayDeque<>();

    /** {@code position} is the record's offset in its file, for messages. */
    public RawRecord take(Chunk chunk, int at, int size, long position) {
      RawRecord record = free.pollLast();
      if (record == null) {
        record = new RawRecord(this, chunk);
      }
      record.chunk = chunk.retain();
      record.at = at;
      record.size = size;
      record.position = position;
      record.type = chunk.bytes().getInt(at);
      record.misc = chunk.bytes().getShort(at + 4) & 0xffff;
      record.holders = 1;
      record.hasHead = false;
      return record;
    }

    /** A record that has an array to itself, in this machine's byte order. */
    public RawRecord take(byte[] record, long position) {
      Chunk chunk = new Chunk(ByteBuffer.wrap(record).order(ByteOrder.nativeOrder()), null);
      return take(chunk, 0, record.length, position);
    }
  }

  private final Pool pool;
  private Chunk chunk;
  private int at;
  private int size;
  private int type;
  private int misc;
  private int holders;
  private long position;

  private final SampleHead head = new SampleHead();
  private boolean hasHead;

  // Its place in a TimeOrder.
  long time;
  long arrival;
  @Nullable RawRecord follower;

  private RawRecord(Pool pool, Chunk chunk) {
    this.pool = pool;
    this.chunk = chunk;
  }

  /** The size in the header at this place. */
  public static int sizeAt(ByteBuffer bytes, int at) {
    return bytes.getShort(at + SIZE_AT) & 0xffff;
  }

  /** Sets the size of the record that has been put from {@code start} on. */
  public static void endAtPosition(ByteBuffer out, int start) {
    out.putShort(start + SIZE_AT, (short) (out.position() - start));
  }

  public ByteBuffer bytes() {
    return chunk.bytes();
  }

  /** Where in {@link #bytes} its header starts. */
  public int at() {
    return at;
  }

  public int end() {
    return at + size;
  }

  /** Puts the part between two places of {@link #bytes}. */
  public void copyTo(ByteBuffer out, int from, int to) {
    if (to != from) {
      out.put(out.position(), bytes(), from, to - from).position(out.position() + to - from);
    }
  }

  public int size() {
    return size;
  }

  public int type() {
    return type;
  }

  public int misc() {
    return misc;
  }

  public boolean isInKernel() {
    return (misc & CPU_MODE) == KERNEL_MODE;
  }

  public boolean isInUserSpace() {
    return (misc & CPU_MODE) == USER_MODE;
  }

  public long position() {
    return position;
  }

  boolean isPooled() {
    return chunk.isPooled();
  }

  /** A cursor over what follows the header. */
  public Cursor body() {
    return new Cursor(bytes(), at + HEADER_SIZE, (long) at + size);
  }

  /** The 64-bit word that has {@code before} others between it and the header. */
  long word(int before) {
    return bytes().getLong(at + HEADER_SIZE + within(before));
  }

  /** The first or second 32-bit field of that word. */
  int half(int before, int which) {
    return bytes().getInt(at + HEADER_SIZE + within(before) + Integer.BYTES * which);
  }

  /** That of a sample. Throws {@link Malformed} if it has none. */
  public SampleHead head(Events events) {
    if (!hasHead) {
      head.read(this, events.of(this));
      hasHead = true;
    }
    return head;
  }

  /** The 64-bit word that has {@code after} others between it and the record's end. */
  long lastWord(int after) {
    return bytes().getLong(at + size - 8 - within(after));
  }

  private int within(int words) {
    if (HEADER_SIZE + 8 * words + 8 > size) {
      throw new Malformed("a record of " + size + " bytes is too short for its fields");
    }
    return 8 * words;
  }

  public RawRecord retain() {
    holders++;
    return this;
  }

  public void release() {
    if (--holders == 0) {
      chunk.release();
      pool.free.addLast(this);
    }
  }
}
