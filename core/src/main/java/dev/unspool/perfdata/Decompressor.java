package dev.unspool.perfdata;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import dev.unspool.base.Cursor;
import dev.unspool.base.Expansion;
import dev.unspool.base.Malformed;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The compressed records of a file, which together are one zstd stream that is never ended. */
final class Decompressor implements StreamInput.Producer {
  private final ZstdDecompressCtx zstd = new ZstdDecompressCtx();
  private final Damage damage;
  private ByteBuffer packed = ByteBuffer.allocateDirect(0);
  private @Nullable RawRecord current;
  private long packedBytes;
  private long plainBytes;
  private boolean broken;

  Decompressor(Damage damage) {
    this.damage = damage;
  }

  /** Takes over the next compressed record, once the last one has given all its bytes. */
  void feed(RawRecord record) {
    if (current != null) {
      current.release();
    }
    current = record;
    packedBytes += record.size();
    try {
      Cursor body = record.body();
      packed = body.slice(record.type() == RecordType.COMPRESSED2 ? body.u64() : body.remaining());
    } catch (Malformed problem) {
      broken = true;
    }
    if (broken) {
      damage.skipped(record.position(), record.size(), "a compressed record that cannot be read");
    }
  }

  @Override
  public void fill(ByteBuffer space) {
    int before = space.position();
    try {
      // Even with no input left, the decoder may hold output that did not fit last time.
      while (!broken && current != null) {
        Expansion.OF_RECORDS.check(packedBytes, plainBytes);
        zstd.decompressDirectByteBufferStream(space, packed);
        plainBytes += space.position() - before;
        if (space.position() > before || !packed.hasRemaining()) {
          return;
        }
      }
    } catch (ZstdException | Malformed problem) {
      broken = true; // the rest of the stream refers back to the lost part
      long position = current == null ? 0 : current.position();
      damage.skipped(position, packed.remaining(), "zstd: " + problem.getMessage());
    }
  }
}
