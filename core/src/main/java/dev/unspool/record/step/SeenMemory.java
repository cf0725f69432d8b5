package dev.unspool.record.step;

import dev.unspool.isa.Emulator;
import dev.unspool.isa.Memory;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongConsumer;

/**
 * A live process's memory as each part was when it was first read, so that a step can be played
 * again.
 */
final class SeenMemory implements Memory {
  private final Memory live;
  private final Map<Long, ByteBuffer> parts = new HashMap<>();

  SeenMemory(Memory live) {
    this.live = live;
  }

  @Override
  public ByteBuffer read(long address, int size) {
    ByteBuffer part = parts.get(address);
    if (part == null) {
      ByteBuffer read = live.read(address, size);
      part = ByteBuffer.allocate(read.limit()).order(read.order()).put(0, read, 0, read.limit());
      parts.put(address, part);
    }
    return part;
  }

  int reads() {
    return parts.size();
  }

  /** Tells of each word that is not as an emulator has left it, and so has had another writer. */
  void forEachSurprise(Emulator played, LongConsumer address) {
    for (Map.Entry<Long, ByteBuffer> part : parts.entrySet()) {
      ByteBuffer now = live.read(part.getKey(), part.getValue().limit());
      for (int at = 0; at + Long.BYTES <= now.limit(); at += Long.BYTES) {
        if (!played.expects(part.getKey() + at, now.getLong(at))) {
          address.accept(part.getKey() + at);
        }
      }
    }
  }
}
