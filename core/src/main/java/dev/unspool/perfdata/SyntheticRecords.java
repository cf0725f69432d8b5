package dev.unspool.perfdata;

import dev.unspool.base.Cursor;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A queue of records like the kernel's that a recorder writes itself. */
public final class SyntheticRecords implements RecordSource {
  private static final int MAP_SHARED = 1;
  private static final int MAP_PRIVATE = 2;
  private static final int KSYMBOL_BPF = 1;

  private final Event first;
  private final ArrayDeque<byte[]> queue = new ArrayDeque<>();
  private final RawRecord.Pool records = new RawRecord.Pool();
  private Trailer trailer = new Trailer(0, 0, Events.NO_TIME, 0);

  /** Readers take such records for those of the {@code first} event. */
  public SyntheticRecords(Event first) {
    this.first = first;
  }

  /** Gives the records that are added next a thread and a time. Until then they have none. */
  public SyntheticRecords madeBy(int pid, int tid, long time) {
    trailer = new Trailer(pid, tid, time, 0);
    return this;
  }

  public void addName(int pid, int tid, String name) {
    add(RecordType.COMM, 0, new Payload().u32(pid).u32(tid).padded(name, 8));
  }

  public void addExec(int pid, String name) {
    add(RecordType.COMM, CommRecord.IS_EXEC, new Payload().u32(pid).u32(pid).padded(name, 8));
  }

  /** {@code type} is that of a FORK or an EXIT. */
  public void addTask(int type, int pid, int tid, int parentPid, int parentTid) {
    add(type, 0, new Payload().u32(pid).u32(parentPid).u32(tid).u32(parentTid).u64(trailer.time()));
  }

  /** The thread that makes the records leaves its CPU or gets one, as an event tells. */
  public void addSwitch(Event event, boolean isOut) {
    Payload body = new Payload().bytes(trailer.toBytes(event, event.ids()[0]));
    queue.add(
        new Payload().record(RecordType.SWITCH, isOut ? RawRecord.SWITCH_OUT : 0, body).toBytes());
  }

  /** A pid of -1 stands for the kernel. */
  public void add(MmapRecord mmap) {
    queue.add(toBytes(mmap, trailer.toBytes(first, 0)));
  }

  public void add(byte[] record) {
    queue.add(record);
  }

  /** A record for {@code mmap} that has the time and the event of {@code original}. */
  public static RawRecord inPlaceOf(RawRecord original, Events events, MmapRecord mmap) {
    int size = 8 * Long.bitCount(events.of(original).sampleType & Trailer.FIELDS);
    Cursor body = original.body();
    byte[] record = toBytes(mmap, body.skip(body.remaining() - size).copy(size));
    return new RawRecord.Pool().take(record, original.position());
  }

  private static byte[] toBytes(MmapRecord mmap, byte[] trailer) {
    int misc = mmap.pid() == -1 ? RawRecord.KERNEL_MODE : RawRecord.USER_MODE;
    Payload body = new Payload().u32(mmap.pid()).u32(mmap.tid());
    body.u64(mmap.start()).u64(mmap.length()).u64(mmap.offset());
    MmapRecord.FileId file = mmap.file();
    byte[] id = HexFormat.of().parseHex(file.buildId());
    if (id.length == 0 || id.length > Header.BUILD_ID_BYTES) {
      body.u32(file.major()).u32(file.minor()).u64(file.inode()).u64(file.generation());
    } else {
      misc |= MmapRecord.HAS_BUILD_ID;
      body.u8(id.length).u8((int) file.generation() >> 16).u16((int) file.generation());
      body.bytes(Arrays.copyOf(id, Header.BUILD_ID_BYTES));
    }
    body.u32(mmap.protection()).u32(mmap.shared() ? MAP_SHARED : MAP_PRIVATE);
    body.padded(mmap.name(), 8).bytes(trailer);
    return new Payload().record(RecordType.MMAP2, misc, body).toBytes();
  }

  /** A function of a BPF program. */
  public void addKernelSymbol(String name, long start, int size) {
    Payload body = new Payload().u64(start).u32(size).u16(KSYMBOL_BPF).u16(0);
    add(RecordType.KSYMBOL, 0, body.padded(name, 8));
  }

  public void addLoss(long eventId, long count) {
    add(RecordType.LOST, 0, new Payload().u64(eventId).u64(count));
  }

  /** Tells readers that the description of what was there before is complete. */
  public void addEnd() {
    queue.add(new Payload().record(RecordType.FINISHED_INIT, 0, new Payload()).toBytes());
  }

  private void add(int type, int misc, Payload body) {
    queue.add(new Payload().record(type, misc, body.bytes(trailer.toBytes(first, 0))).toBytes());
  }

  public byte @Nullable [] poll() {
    return queue.poll();
  }

  /** Null while the queue is empty. */
  @Override
  public @Nullable RawRecord next() {
    byte[] record = queue.poll();
    return record == null ? null : records.take(record, 0);
  }

  /** These records, and then those of {@code rest}. */
  public RecordSource before(RecordSource rest) {
    return () -> queue.isEmpty() ? rest.next() : next();
  }
}
