package dev.unspool.profile;

import dev.unspool.elf.Binary;
import dev.unspool.stack.SourceFrame;
import dev.unspool.symbol.Symbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A frame with its names as perf gives them: demangled, and alike for overloads. Views that add up
 * by function ask {@link Functions} instead.
 *
 * @param function the symbol's name, or {@link #UNKNOWN}
 * @param inlined the functions that are inlined into it at this address, the innermost first
 * @param chain what debug information gave for those and for the function itself; it may be empty
 */
public record Location(
    Binary binary,
    long address,
    @Nullable Symbol symbol,
    String function,
    List<String> inlined,
    List<SourceFrame> chain) {
  public static final String UNKNOWN = "[unknown]";
}
