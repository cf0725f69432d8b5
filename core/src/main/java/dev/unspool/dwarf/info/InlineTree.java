package dev.unspool.dwarf.info;

import dev.unspool.base.Malformed;
import dev.unspool.base.RangeIndex;
import java.util.ArrayList;
import java.util.List;

/** One function and the calls that were inlined into it. */
final class InlineTree {
  private static final int NOT_NESTED = Integer.MAX_VALUE;

  /** Of calls and blocks. Deeper calls count as the code of their caller. */
  private static final int MAX_NESTING = 4096;

  private final List<Scope> scopes =
      new ArrayList<>(); // the function first, callers before callees
  private final RangeIndex index; // each value is a place among the scopes

  InlineTree(Entry function) {
    Ranges ranges = new Ranges(function.unit().file());
    scopes.add(new Scope(function, null));
    try {
      readCalls(function, ranges);
    } catch (Malformed damaged) {
      function.unit().file().report(damaged); // The calls before the damage are still true.
    }
    index = ranges.index();
  }

  private void readCalls(Entry entry, Ranges ranges) {
    Scope open = scopes.getFirst();
    int nestedFunction = NOT_NESTED; // the depth of one, whose calls are its own
    while (entry.next()) {
      if (entry.depth() > nestedFunction) {
        continue;
      }
      nestedFunction = entry.tag() == Entry.SUBPROGRAM ? entry.depth() : NOT_NESTED;
      while (open.caller != null && open.depth >= entry.depth()) {
        open = open.caller;
      }
      if (entry.tag() == Entry.INLINED_SUBROUTINE
          && entry.depth() - scopes.getFirst().depth <= MAX_NESTING) {
        open = new Scope(entry, open);
        scopes.add(open);
        ranges.add(entry, scopes.size() - 1);
      }
    }
  }

  /** The innermost scope at an address of the function. */
  Scope at(long address) {
    int slot = index.findHighest(address);
    return scopes.get(slot == RangeIndex.NONE ? 0 : (int) index.value(slot));
  }
}
