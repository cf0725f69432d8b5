package dev.unspool.symbol;

import dev.unspool.base.RangeIndex;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A runtime's {@code /tmp/perf-PID.map}, in which each line is "START SIZE name". */
public final class PerfMap {
  /** A line that starts at {@code offset} in the map. */
  public record Line(long start, long end, int offset, ByteBuffer text) {}

  private final TextTable text;
  private final RangeIndex
      index; // each value is the offset of a line, and below it that of its name

  public PerfMap(ByteBuffer content) {
    this(TextTable.of(content));
  }

  PerfMap(TextTable text) {
    this.text = text;
    RangeIndex.Builder ranges = new RangeIndex.Builder();
    for (; text.hasLine(); text.nextLine()) {
      long line = text.position();
      long start = text.hex();
      long size = text.hex();
      if (start != 0 && text.byteAt(text.position()) != '\n') {
        ranges.add(start, start + size, line << 32 | text.position());
      }
    }
    index = ranges.build();
  }

  /** The file has no times, so an address that was reused for other code has no name here. */
  @Nullable Symbol at(long address) {
    int last = index.find(address);
    if (last == RangeIndex.NONE) {
      return null;
    }
    String name = nameOf(last);
    for (int slot = last; (slot = index.findBefore(slot, address)) != RangeIndex.NONE; ) {
      if (!nameOf(slot).equals(name)) {
        return null;
      }
    }
    return new Symbol(name, index.start(last), index.end(last) - index.start(last));
  }

  private String nameOf(int slot) {
    return text.text((int) index.value(slot), '\n');
  }

  /** The lines that share an address with another, in the order of the file. */
  public List<Line> overlappingLines() {
    List<Line> lines = new ArrayList<>();
    long reach = 0;
    for (int slot = 0; slot < index.size(); slot++) {
      long end = index.end(slot);
      if (index.start(slot) < reach || (slot + 1 < index.size() && index.start(slot + 1) < end)) {
        int offset = (int) (index.value(slot) >> 32);
        lines.add(new Line(index.start(slot), end, offset, text.line(offset)));
      }
      reach = Math.max(reach, end);
    }
    lines.sort(Comparator.comparingInt(Line::offset));
    return lines;
  }

  ByteBuffer content() {
    return text.content();
  }
}
