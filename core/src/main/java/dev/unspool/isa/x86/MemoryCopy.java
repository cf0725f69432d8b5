package dev.unspool.isa.x86;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.isa.Memory;
import java.nio.ByteBuffer;
import java.util.BitSet;

/** A thread's memory as the emulator has changed it. The thread's own is only ever read. */
final class MemoryCopy {
  static final int UNKNOWN = -1;

  /** A read costs about the same up to this size. */
  private static final int LINE = 1024;

  private static final class Line {
    final long start;
    final byte[] bytes = new byte[LINE];
    final BitSet unknown = new BitSet();
    final BitSet distrusted = new BitSet(0);

    Line(long start) {
      this.start = start;
    }
  }

  private static final Line NO_LINE = new Line(-1);

  private final Memory memory;
  private final LongObjectHashMap<Line> lines = new LongObjectHashMap<>();
  private Line recent = NO_LINE;

  MemoryCopy(Memory memory) {
    this.memory = memory;
  }

  /** From 0 to 255, or {@link #UNKNOWN}. */
  int get(long address) {
    Line line = line(address & -LINE);
    int at = (int) address & (LINE - 1);
    return line.unknown.get(at) || line.distrusted.get(at) ? UNKNOWN : line.bytes[at] & 0xff;
  }

  /** Whether those of a word's bytes that are known are these. */
  boolean holds(long address, long word) {
    for (int i = 0; i < Long.BYTES; i++) {
      int known = get(address + i);
      if (known != UNKNOWN && known != (word >>> (8 * i) & 0xff)) {
        return false;
      }
    }
    return true;
  }

  /** Makes an aligned word unknown for good. */
  void distrust(long address) {
    int at = (int) address & (LINE - 1);
    line(address & -LINE).distrusted.set(at, at + Long.BYTES);
  }

  void set(long address, int value) {
    Line line = line(address & -LINE);
    int at = (int) address & (LINE - 1);
    line.bytes[at] = (byte) value;
    line.unknown.set(at, value == UNKNOWN);
  }

  private Line line(long start) {
    if (recent.start != start) {
      Line line = lines.get(start);
      recent = line != null ? line : read(start);
    }
    return recent;
  }

  private Line read(long start) {
    ByteBuffer read = memory.read(start, LINE);
    int size = Math.min(LINE, read.limit());
    Line line = new Line(start);
    read.get(0, line.bytes, 0, size);
    line.unknown.set(size, LINE);
    lines.put(start, line);
    return line;
  }
}
