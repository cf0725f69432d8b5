package dev.unspool.perfdata;

import dev.unspool.base.Cursor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Records like the kernel's that a recorder writes itself. They have no time and no event. */
public final class SyntheticRecords {
  private static final int MAP_SHARED = 1;
  private static final int MAP_PRIVATE = 2;

  private final Payload out = new Payload();
  private final byte[] trailer;

  /** Readers take such records for those of the {@code first} event. */
  public SyntheticRecords(Event first) {
    trailer = new byte[8 * Long.bitCount(first.sampleType & Trailer.FIELDS)];
  }

  public void addName(int pid, int tid, String name) {
    add(RecordType.COMM, 0, new Payload().u32(pid).u32(tid).padded(name, 8));
  }

  /** A pid of -1 stands for the kernel. */
  public void add(MmapRecord mmap) {
    put(out, mmap, trailer);
  }

  /** A record for {@code mmap} that has the time and the event of {@code original}. */
  public static RawRecord inPlaceOf(RawRecord original, Events events, MmapRecord mmap) {
    int size = 8 * Long.bitCount(events.of(original).sampleType & Trailer.FIELDS);
    Cursor body = original.body();
    Payload out = new Payload();
    put(out, mmap, body.skip(body.remaining() - size).copy(size));
    Chunk chunk = new Chunk(ByteBuffer.wrap(out.toBytes()).order(ByteOrder.nativeOrder()), null);
    return new RawRecord.Pool().take(chunk, 0, out.size(), original.position());
  }

  private static void put(Payload out, MmapRecord mmap, byte[] trailer) {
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
    out.record(RecordType.MMAP2, misc, body.padded(mmap.name(), 8).bytes(trailer));
  }

  public void addLoss(long eventId, long count) {
    add(RecordType.LOST, 0, new Payload().u64(eventId).u64(count));
  }

  /** Tells readers that the description of what was there before is complete. */
  public void addEnd() {
    out.record(RecordType.FINISHED_INIT, 0, new Payload());
  }

  private void add(int type, int misc, Payload body) {
    out.record(type, misc, body.bytes(trailer));
  }

  /** These records, and then those of {@code rest}. */
  public RecordSource before(RecordSource rest) {
    ByteBuffer bytes = ByteBuffer.allocateDirect(out.size()).order(ByteOrder.nativeOrder());
    Chunk chunk = new Chunk(bytes.put(0, out.toBytes()), null);
    return new RecordSource() {
      private final RawRecord.Pool records = new RawRecord.Pool();
      private int at;

      @Override
      public @Nullable RawRecord next() {
        if (at == bytes.limit()) {
          return rest.next();
        }
        RawRecord record = records.take(chunk, at, RawRecord.sizeAt(bytes, at), 0);
        at += record.size();
        return record;
      }
    };
  }
}
