package dev.unspool.perfdata;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import dev.unspool.base.Cursor;
import dev.unspool.base.ExpansionLimit;
import dev.unspool.base.Malformed;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;

/** The compressed records of a file, which together are one zstd stream that is never ended. */
final class Decompressor implements StreamInput.Producer {
  private final ZstdDecompressCtx zstd = new ZstdDecompressCtx();
  private final Cleaner.Cleanable memory = NativeMemory.CLEANER.register(this, zstd::close);
  private final Damage damage;

  // A copy, since the JVM does not survive native code that reads a mapped file as it shrinks.
  private final ByteBuffer packed = ByteBuffer.allocateDirect(1 << 16).limit(0);

  private long position;
  private long packedBytes;
  private long plainBytes;
  private boolean broken;

  Decompressor(Damage damage) {
    this.damage = damage;
  }

  /** Takes over the next compressed record, once the last one has given all its bytes. */
  void feed(RawRecord record) {
    position = record.position();
    packedBytes += record.size();
    try {
      Cursor body = record.body();
      long size = record.type() == RecordType.COMPRESSED2 ? body.u64() : body.remaining();
      packed.clear().put(body.slice(size)).flip();
    } catch (Malformed problem) {
      broken = true;
    }
    if (broken) {
      damage.skipped(position, record.size(), "a compressed record that cannot be read");
    }
    record.release();
  }

  void close() {
    memory.clean();
  }

  @Override
  public void fill(ByteBuffer space) {
    int before = space.position();
    try {
      // Even with no input left, the decoder may hold output that did not fit last time.
      while (!broken) {
        ExpansionLimit.OF_RECORDS.check(packedBytes, plainBytes);
        zstd.decompressDirectByteBufferStream(space, packed);
        plainBytes += space.position() - before;
        if (space.position() > before || !packed.hasRemaining()) {
          return;
        }
      }
    } catch (ZstdException | Malformed problem) {
      broken = true; // the rest of the stream refers back to the lost part
      damage.skipped(position, packed.remaining(), "zstd: " + problem.getMessage());
    }
  }
}
