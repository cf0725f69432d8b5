package dev.unspool.record.step;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.isa.Code;
import dev.unspool.isa.Memory;
import java.nio.ByteBuffer;
import java.util.List;

/** A held thread's code, copied a window at a time. It lasts for one sample, since code changes. */
final class RemoteCode {
  private static final int WINDOW = 2048;

  /** No instruction or exclusive pair is longer. */
  private static final int MARGIN = 128;

  private static final Code NONE = Code.of(List.of());

  private final Memory memory;
  private final LongObjectHashMap<Code> windows = new LongObjectHashMap<>();
  private long recentStart = -1;
  private Code recent = NONE;

  RemoteCode(Memory memory) {
    this.memory = memory;
  }

  Code at(long address) {
    long start = address & -WINDOW;
    if (start != recentStart) {
      Code code = windows.get(start);
      if (code == null) {
        ByteBuffer read = memory.read(start, WINDOW + MARGIN);
        code = Code.of(start, ByteBuffer.allocate(read.remaining()).put(read).flip());
        windows.put(start, code);
      }
      recent = code;
      recentStart = start;
    }
    return recent;
  }
}
