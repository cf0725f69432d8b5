package dev.unspool.isa;

/**
 * A line of a disassembly.
 *
 * @param offset from the function's start
 * @param text empty if it was not decoded
 * @param target of a direct jump or call, also as an offset; else {@link #NO_TARGET}
 */
public record DisassemblyLine(long offset, String text, long target) {
  public static final long NO_TARGET = Long.MIN_VALUE;
}
