package dev.unspool.golang;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.stack.SourceFrame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One function of a {@link GoTable}. */
public final class GoFunction {
  private static final int TOP_FRAME = 1;
  private static final int WRITES_SP = 2;

  // Places among its further tables and data.
  private static final int INLINED_CALLS = 2;
  private static final int INLINE_TREE = 3;
  private static final int NO_DATA = -1;

  private final GoTable table;
  private final long start;
  private final long end;
  private final long name;
  private final long frameSizes;
  private final long files;
  private final long lines;
  private final long unit;
  private final int startLine;
  private final int flags;

  // From Go 1.18: the offsets of its further tables, and then those of its further data.
  private final long tableCount;
  private final Cursor rest;

  GoFunction(GoTable table, long start, long end, Cursor record) {
    this.table = table;
    this.start = start;
    this.end = end;
    name = record.u32();
    frameSizes = record.skip(8).u32();
    files = record.u32();
    lines = record.u32();
    boolean hasUnit = table.version() >= GoTable.GO_16;
    tableCount = hasUnit ? record.u32() : 0;
    unit = hasUnit ? record.u32() : 0;
    startLine = table.version() >= GoTable.GO_20 ? record.s32() : 0;
    flags = hasUnit ? record.skip(1).u8() : 0;
    rest = record;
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

  /** The inline chain of an instruction, the innermost first. */
  public List<SourceFrame> source(long address) {
    try {
      Cursor calls = inlinedCall(address) < 0 ? null : inlineTree();
      if (calls != null) {
        return new GoInlineTree(table, this, calls).chainAt(address);
      }
    } catch (Malformed damaged) {
      // The function itself is still true.
    }
    return List.of(ownFrameAt(address));
  }

  /** The number of the innermost inlined call at an address, or -1. */
  int inlinedCall(long address) {
    boolean hasTable = table.version() >= GoTable.GO_18 && tableCount > INLINED_CALLS;
    return hasTable ? table.value(offsetAt(INLINED_CALLS).u32(), start, address) : -1;
  }

  private @Nullable Cursor inlineTree() {
    int dataCount = Cursor.at(rest.bytes(), rest.position() + 1L).u8();
    int offset = dataCount > INLINE_TREE ? offsetAt(tableCount + INLINE_TREE).s32() : NO_DATA;
    return offset == NO_DATA ? null : table.functionData(Integer.toUnsignedLong(offset));
  }

  private Cursor offsetAt(long index) {
    return Cursor.at(rest.bytes(), rest.position() + 2 + Integer.BYTES * index);
  }

  /** Before Go 1.20 only a prologue tells where the function starts, if there is one. */
  SourceFrame ownFrameAt(long address) {
    boolean usesPrologue = table.version() < GoTable.GO_20 && table.varies(frameSizes);
    return frameAt(address, name(), usesPrologue ? line(start) : startLine);
  }

  SourceFrame frameAt(long address, String function, int functionLine) {
    int number = table.value(files, start, address);
    String file = number < 0 ? null : table.file(unit, number);
    return new SourceFrame(function, file, line(address), 0, functionLine);
  }

  private int line(long address) {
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
