package dev.unspool.perfdata;

import com.github.luben.zstd.EndDirective;
import com.github.luben.zstd.ZstdCompressCtx;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Packs records into COMPRESSED records, which together are one zstd stream. */
final class Compressor {
  /** So much fits into one record even if it does not shrink. */
  private static final int PIECE = 63 << 10;

  /** The room that perf makes for one unpacked piece, besides what is left of the one before. */
  private static final int UNPACKED_ROOM = 128 << 10;

  private static final int VERSION = 0;
  private static final int ZSTD = 1;
  private static final int UNKNOWN_RATIO = 0;

  private final int level;
  private final ZstdCompressCtx zstd;
  private final Cleaner.Cleanable memory;
  private final ByteBuffer record;

  Compressor(int level, ByteOrder order) {
    record = ByteBuffer.allocateDirect(PerfDataWriter.MAX_RECORD_SIZE).order(order);
    this.level = level;
    zstd = new ZstdCompressCtx().setLevel(level);
    memory = NativeMemory.CLEANER.register(this, zstd::close);
  }

  void close() {
    memory.clean();
  }

  /** The {@link Feature#COMPRESSED} section. */
  Payload description() {
    return new Payload(record.order())
        .u32(VERSION)
        .u32(ZSTD)
        .u32(level)
        .u32(UNKNOWN_RATIO)
        .u32(UNPACKED_ROOM);
  }

  /** Takes a piece from the start of {@code plain}. The result is valid until the next call. */
  ByteBuffer nextRecord(ByteBuffer plain) {
    int limit = plain.limit();
    plain.limit(Math.min(limit, plain.position() + PIECE));
    record.clear().position(RawRecord.HEADER_SIZE);
    zstd.compressDirectByteBufferStream(record, plain, EndDirective.FLUSH);
    plain.limit(limit);
    RawRecord.endAtPosition(record.putInt(0, RecordType.COMPRESSED), 0);
    return record.flip();
  }
}
