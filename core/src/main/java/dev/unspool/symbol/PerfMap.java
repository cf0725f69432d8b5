package dev.unspool.symbol;

import dev.unspool.base.RangeIndex;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A runtime's {@code /tmp/perf-PID.map}, in which each line is "START SIZE name". */
final class PerfMap {
  private final TextTable text;
  private final RangeIndex index; // each value is the offset of a name

  PerfMap(TextTable text) {
    this.text = text;
    RangeIndex.Builder ranges = new RangeIndex.Builder();
    for (; text.hasLine(); text.nextLine()) {
      long start = text.hex();
      long size = text.hex();
      if (start != 0 && text.byteAt(text.position()) != '\n') {
        ranges.add(start, start + size, text.position());
      }
    }
    index = ranges.build();
  }

  /** The file has no times. Where an address was reused, its last line is taken. */
  @Nullable Symbol at(long address) {
    int last = index.findHighest(address);
    if (last == RangeIndex.NONE) {
      return null;
    }
    String name = text.text((int) index.value(last), '\n');
    return new Symbol(name, index.start(last), index.end(last) - index.start(last));
  }

  ByteBuffer content() {
    return text.content();
  }
}
