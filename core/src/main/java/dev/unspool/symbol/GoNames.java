package dev.unspool.symbol;

import dev.unspool.base.Malformed;
import dev.unspool.golang.GoFunction;
import dev.unspool.golang.GoTable;
import dev.unspool.stack.SourceFrame;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names, lines and inline chains from the table that a Go program keeps when it is stripped. */
record GoNames(@Nullable GoTable table) {
  @Nullable Symbol symbol(long address) {
    try {
      GoFunction function = table == null ? null : table.functionAt(address);
      return function == null
          ? null
          : new Symbol(function.name(), function.start(), function.end() - function.start());
    } catch (Malformed damaged) {
      return null;
    }
  }

  /** Takes the chain that DWARF gives, which before Go 1.21 lacks the functions' first lines. */
  List<SourceFrame> complete(List<SourceFrame> described, long address) {
    if (table == null || (!described.isEmpty() && described.getLast().functionLine() != 0)) {
      return described;
    }
    List<SourceFrame> chain = source(address);
    if (chain.size() != described.size()) {
      return described.isEmpty() ? chain : described;
    }
    List<SourceFrame> whole = new ArrayList<>();
    for (int level = 0; level < chain.size(); level++) {
      whole.add(described.get(level).startingAt(chain.get(level).functionLine()));
    }
    return whole;
  }

  private List<SourceFrame> source(long address) {
    try {
      GoFunction function = table == null ? null : table.functionAt(address);
      return function == null ? List.of() : function.source(address);
    } catch (Malformed damaged) {
      return List.of();
    }
  }
}
