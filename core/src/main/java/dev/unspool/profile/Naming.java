package dev.unspool.profile;

import dev.unspool.dwarf.info.SourceFrame;
import dev.unspool.symbol.Symbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The names that a frame came with, in the place of those that its binary would give.
 *
 * @param levels the innermost first
 */
record Naming(@Nullable Symbol symbol, List<SourceFrame> levels) {}
