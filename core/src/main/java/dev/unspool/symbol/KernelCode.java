package dev.unspool.symbol;

import dev.unspool.base.Cursor;
import dev.unspool.base.Text;
import dev.unspool.elf.ElfFile;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The start of the running kernel's kallsyms, which has the kernel's own code. It answers as {@link
 * Kallsyms} does, but builds no index: the kernel lists this part by address, so the text is
 * searched as it is.
 */
final class KernelCode {
  private final ByteBuffer text;

  KernelCode(ByteBuffer text) {
    this.text = text;
  }

  /** Null unless the address lies between two of these symbols. */
  @Nullable Symbol at(long address) {
    Line line = new Line();
    int found = -1;
    long end = 0;
    for (int low = 0, high = text.limit(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (!line.moveTo(middle, high)) {
        high = middle;
      } else if (Long.compareUnsigned(line.address, address) <= 0) {
        found = line.start;
        low = found + 1;
      } else {
        end = line.address;
        high = middle;
      }
    }
    return found >= 0 && end != 0 && line.moveTo(found, text.limit())
        ? new Symbol(line.name(), line.address, end - line.address, line.type == 't' ? "" : null)
        : null;
  }

  /** Or {@link ElfFile#NO_ADDRESS}. It is quick for the first symbols, such as {@code _text}. */
  long addressOf(String name) {
    for (Line line = new Line(); line.moveTo(line.start + 1, text.limit()); ) {
      if (line.name().equals(name)) {
        return line.address;
      }
    }
    return ElfFile.NO_ADDRESS;
  }

  /** A cursor over the lines that {@link Kallsyms#namesAPlace name a place}. */
  private final class Line {
    private final Cursor in = new Cursor(text);
    int start = -1;
    long address;
    int type;
    private int nameStart;

    /** To the first that starts at {@code from} or later. False if none does before {@code to}. */
    boolean moveTo(int from, int to) {
      in.seek(Math.max(0, from - 1));
      for (boolean isAtStart = from == 0; isAtStart || passLine(); isAtStart = false) {
        start = in.position();
        if (start >= to) {
          return false;
        }
        address = 0;
        for (int digit = next(); digit > ' '; digit = next()) {
          address = address << 4 | (digit <= '9' ? digit - '0' : digit - 'a' + 10);
        }
        type = next();
        var _ = next();
        nameStart = in.position();
        if (Kallsyms.namesAPlace(address, type, next())) {
          return true;
        }
      }
      return false;
    }

    String name() {
      int end = passLine() ? in.position() - 1 : in.position();
      return Text.decode(in.seek(nameStart).copy(end - nameStart));
    }

    private boolean passLine() {
      while (in.hasRemaining()) {
        if (in.u8() == '\n') {
          return true;
        }
      }
      return false;
    }

    private int next() {
      return in.hasRemaining() ? in.u8() : 0;
    }
  }
}
