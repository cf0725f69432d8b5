package dev.unspool.testing;

import dev.unspool.base.Cursor;
import dev.unspool.base.Text;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SampleType;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Assembles perf.data by hand, for the kinds that this machine's perf cannot write. */
public final class MadeRecording {
  /** The fields that {@link #sample} writes, and that each event starts with. */
  public static final long BASIC =
      SampleType.IDENTIFIER | SampleType.IP | SampleType.TID | SampleType.TIME;

  public static final int KERNEL = 1;
  public static final int USER = 2;
  private static final int SAMPLE_ID_ALL = 18;

  private final ByteOrder order;
  private final int attrSize;
  private final List<byte[]> attrs = new ArrayList<>();
  private final Map<Integer, byte[]> features = new TreeMap<>();
  private final ByteArrayOutputStream records = new ByteArrayOutputStream();

  public MadeRecording(ByteOrder order, int attrSize) {
    this.order = order;
    this.attrSize = attrSize;
    features.put(Feature.HOSTNAME, bytes(8, "host"));
  }

  public MadeRecording() {
    this(ByteOrder.LITTLE_ENDIAN, 128);
  }

  /** Adds a software event with a period of 7. Events get the ids 1, 2 and so on. */
  public MadeRecording event(long moreFields, long readFormat, int... flagBits) {
    long flags = flag(SAMPLE_ID_ALL);
    for (int bit : flagBits) {
      flags |= flag(bit);
    }
    byte[] start =
        bytes(1, attrSize, (long) attrs.size(), 7L, BASIC | moreFields, readFormat, flags);
    attrs.add(Arrays.copyOf(start, attrSize));
    return this;
  }

  /** Sets a field of the last event. */
  public MadeRecording with(Attr.Field field, long value) {
    attrs.add(
        Attr.read(new Cursor(ByteBuffer.wrap(attrs.removeLast()).order(order)))
            .with(field, value)
            .toBytes());
    return this;
  }

  private long flag(int bit) {
    return 1L << (order == ByteOrder.LITTLE_ENDIAN ? bit : 63 - bit);
  }

  public MadeRecording feature(int id, Object... fields) {
    features.put(id, bytes(fields));
    return this;
  }

  public MadeRecording sample(long id, int tid, long time, long ip, Object... more) {
    return record(RecordType.SAMPLE, ip < 0 ? KERNEL : USER, id, ip, tid, tid, time, bytes(more));
  }

  /** One of the kernel's other records, with the trailer of event 1. */
  public MadeRecording side(int type, int misc, int tid, long time, Object... fields) {
    return record(type, misc, bytes(fields), tid, tid, time, 1L);
  }

  public MadeRecording mmap(int pid, long time, long start, long length, String name) {
    return side(RecordType.MMAP, USER, pid, time, pid, pid, start, length, 0L, name);
  }

  public MadeRecording round() {
    return record(RecordType.FINISHED_ROUND, 0);
  }

  public MadeRecording record(int type, int misc, Object... fields) {
    byte[] body = bytes(fields);
    return raw(bytes(type, (short) misc, (short) (8 + body.length), body));
  }

  public MadeRecording raw(byte[] bytes) {
    records.writeBytes(bytes);
    return this;
  }

  /** The records so far, which are then gone from this recording. */
  public byte[] takeRecords() {
    byte[] taken = records.toByteArray();
    records.reset();
    return taken;
  }

  public byte[] asPipe() {
    MadeRecording pipe = new MadeRecording(order, attrSize).raw(bytes(magic(), 16L));
    features.forEach(
        (id, payload) -> pipe.record(RecordType.HEADER_FEATURE, 0, (long) id, payload));
    for (int i = 0; i < attrs.size(); i++) {
      pipe.record(RecordType.HEADER_ATTR, 0, attrs.get(i), i + 1L);
    }
    return pipe.raw(records.toByteArray()).takeRecords();
  }

  /** {@code wordSize} is that of the writer's longs, which its feature bitmap is made of. */
  public byte[] asFile(int wordSize) {
    long attrsAt = 104 + 8L * attrs.size();
    long attrBytes = (attrSize + 16L) * attrs.size();
    long dataAt = attrsAt + attrBytes;
    int bits = features.keySet().stream().mapToInt(id -> 1 << id).sum();
    byte[] bitmap = Arrays.copyOf(wordSize == 4 ? bytes(bits) : bytes((long) bits), 32);
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.writeBytes(bytes(magic(), 104L, attrSize + 16L, attrsAt, attrBytes));
    file.writeBytes(bytes(dataAt, (long) records.size(), 0L, 0L, bitmap));
    for (int i = 0; i < attrs.size(); i++) {
      file.writeBytes(bytes(i + 1L));
    }
    for (int i = 0; i < attrs.size(); i++) {
      file.writeBytes(bytes(attrs.get(i), 104 + 8L * i, 8L));
    }
    file.writeBytes(records.toByteArray());
    long at = file.size() + 16L * features.size();
    for (byte[] payload : features.values()) {
      file.writeBytes(bytes(at, (long) payload.length));
      at += payload.length;
    }
    features.values().forEach(file::writeBytes);
    return file.toByteArray();
  }

  private static long magic() {
    return 0x32454c4946524550L;
  }

  /** Each number at the size of its type; a string ends with NULs, at a multiple of 8. */
  private byte[] bytes(Object... fields) {
    ByteBuffer out = ByteBuffer.allocate(1 << 16).order(order);
    for (Object field : fields) {
      switch (field) {
        case Short value -> out.putShort(value);
        case Integer value -> out.putInt(value);
        case Long value -> out.putLong(value);
        case String text ->
            out.put(Arrays.copyOf(Text.encode(text), (Text.encode(text).length + 8) & ~7));
        default -> out.put((byte[]) field);
      }
    }
    return Arrays.copyOf(out.array(), out.position());
  }
}
