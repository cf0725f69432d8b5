package dev.unspool.profile;

import dev.unspool.stack.SourceFrame;
import dev.unspool.symbol.Symbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The names that a frame came with, in the place of those that its binary would give.
 *
 * @param levels the innermost first
 */
record Naming(@Nullable Symbol symbol, List<SourceFrame> levels) {
  /** Whether it tells where a function starts, but not what it is called. */
  boolean isStripped() {
    return levels.size() == 1
        && levels.getFirst().function() == null
        && levels.getFirst().functionStart() != 0;
  }
}
