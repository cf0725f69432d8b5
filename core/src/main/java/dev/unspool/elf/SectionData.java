package dev.unspool.elf;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.base.MappedFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * The content of a section of any size. A compressed one is inflated only as far as it is read.
 * Threads may share it.
 */
public final class SectionData {
  private final MappedFile content;
  private final ByteOrder order;
  private final @Nullable Inflation inflation;
  private final long start; // of this part within the inflated section
  private final ByteBuffer head;

  SectionData(MappedFile content, ByteOrder order) {
    this(content, order, null, 0);
  }

  SectionData(Inflation inflation, ByteOrder order) {
    this(inflation.output(), order, inflation, 0);
  }

  private SectionData(
      MappedFile content, ByteOrder order, @Nullable Inflation inflation, long start) {
    this.content = content;
    this.order = order;
    this.inflation = inflation;
    this.start = start;
    head = content.window(0, Math.min(content.size(), MappedFile.MAX_WINDOW), order);
  }

  public long size() {
    return content.size();
  }

  /** Exactly these bytes. Throws {@link Malformed} if they are not there. */
  public ByteBuffer window(long offset, long length) {
    ByteBuffer window = content.window(offset, length, order);
    need(offset + length);
    return window;
  }

  /** For reading something whose end is not known beforehand. */
  public Cursor from(long offset) {
    if (head.limit() < size()) {
      return new Cursor(window(offset, Math.min(size() - offset, MappedFile.MAX_WINDOW)));
    }
    need(size());
    return Cursor.at(head, offset);
  }

  public SectionData part(long offset, long length) {
    return new SectionData(content.part(offset, length), order, inflation, start + offset);
  }

  MappedFile whole() {
    need(size());
    return content;
  }

  private void need(long end) {
    if (inflation != null) {
      inflation.reach(start + end);
    }
  }
}
