package dev.unspool.golang;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.stack.SourceFrame;
import java.util.ArrayList;
import java.util.List;

/**
 * The calls that were inlined into one function. A table gives each instruction the number of its
 * innermost call, and each call names an instruction that has the position of the call itself.
 */
final class GoInlineTree {
  /** More can only be a cycle. */
  private static final int MAX_DEPTH = 1024;

  private final GoTable table;
  private final GoFunction function;
  private final Cursor calls;

  GoInlineTree(GoTable table, GoFunction function, Cursor calls) {
    this.table = table;
    this.function = function;
    this.calls = calls;
  }

  /** The innermost first, and the function itself last. */
  List<SourceFrame> chainAt(long instruction) {
    boolean hasStartLines = table.version() >= GoTable.GO_20;
    List<SourceFrame> chain = new ArrayList<>();
    long address = instruction;
    for (int call; (call = function.inlinedCall(address)) >= 0; ) {
      long at = calls.position() + (hasStartLines ? 16L * call + 4 : 20L * call + 12);
      Cursor record = Cursor.at(calls.bytes(), at);
      String name = table.wholeName(record.u32());
      long caller = function.start() + record.u32();
      if (caller >= function.end() || chain.size() == MAX_DEPTH) {
        throw new Malformed("an inlined call of Go's lies outside its function");
      }
      chain.add(function.frameAt(address, name, hasStartLines ? record.s32() : 0));
      address = caller;
    }
    chain.add(function.ownFrameAt(address));
    return chain;
  }
}
