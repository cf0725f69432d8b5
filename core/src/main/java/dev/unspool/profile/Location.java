package dev.unspool.profile;

import dev.unspool.elf.Binary;
import dev.unspool.symbol.Symbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A frame with its names, demangled.
 *
 * @param function the symbol's name, or {@link #UNKNOWN}
 * @param inlined the functions that are inlined into it at this address, the innermost first
 */
public record Location(
    Binary binary, long address, @Nullable Symbol symbol, String function, List<String> inlined) {
  public static final String UNKNOWN = "[unknown]";
}
