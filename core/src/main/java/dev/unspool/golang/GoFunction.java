package dev.unspool.golang;

import dev.unspool.base.Cursor;
import org.jspecify.annotations.Nullable;

/** One function of a {@link GoTable}. */
public final class GoFunction {
  private static final int TOP_FRAME = 1;
  private static final int WRITES_SP = 2;

  private final GoTable table;
  private final long start;
  private final long end;
  private final long name;
  private final long frameSizes;
  private final long files;
  private final long lines;
  private final long unit;
  private final int flags;

  GoFunction(GoTable table, long start, long end, Cursor record) {
    this.table = table;
    this.start = start;
    this.end = end;
    name = record.u32();
    frameSizes = record.skip(8).u32();
    files = record.u32();
    lines = record.u32();
    boolean hasUnit = table.version() >= GoTable.GO_16;
    unit = hasUnit ? record.skip(4).u32() : 0;
    flags = hasUnit ? record.skip(table.version() >= GoTable.GO_20 ? 5 : 1).u8() : 0;
  }

  public String name() {
    return table.name(name);
  }

  public long start() {
    return start;
  }

  /** The start of the next function. */
  public long end() {
    return end;
  }

  /** The source file of an instruction; for inlined code, that of the innermost function. */
  public @Nullable String file(long address) {
    int number = table.value(files, start, address);
    return number < 0 ? null : table.file(unit, number);
  }

  /** The line that goes with {@link #file}, or 0. */
  public int line(long address) {
    return Math.max(0, table.value(lines, start, address));
  }

  /** How far the stack pointer has moved since the function's entry, or -1 if that is not told. */
  public int frameSize(long address) {
    return table.value(frameSizes, start, address);
  }

  /** True of the functions that stacks start with. Go marks them from release 1.17. */
  public boolean isTopFrame() {
    return (flags & TOP_FRAME) != 0;
  }

  /** True when it sets the stack pointer in a way that {@link #frameSize} does not follow. */
  public boolean writesSp() {
    return (flags & WRITES_SP) != 0;
  }
}
