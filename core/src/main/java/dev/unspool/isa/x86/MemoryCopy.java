package dev.unspool.isa.x86;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.isa.Memory;
import java.nio.ByteBuffer;

/** A thread's memory as the emulator has changed it. The thread's own is only ever read. */
final class MemoryCopy {
  static final int UNKNOWN = -1;

  private static final int LINE = 256;

  private final Memory memory;
  private final LongObjectHashMap<short[]> lines = new LongObjectHashMap<>();

  MemoryCopy(Memory memory) {
    this.memory = memory;
  }

  /** From 0 to 255, or {@link #UNKNOWN}. */
  int get(long address) {
    return line(address)[(int) address & (LINE - 1)];
  }

  void set(long address, int value) {
    line(address)[(int) address & (LINE - 1)] = (short) value;
  }

  private short[] line(long address) {
    short[] line = lines.get(address & -LINE);
    if (line == null) {
      ByteBuffer bytes = memory.read(address & -LINE, LINE);
      line = new short[LINE];
      for (int i = 0; i < LINE; i++) {
        line[i] = (short) (i < bytes.limit() ? bytes.get(i) & 0xff : UNKNOWN);
      }
      lines.put(address & -LINE, line);
    }
    return line;
  }
}
