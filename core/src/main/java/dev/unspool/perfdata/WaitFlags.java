package dev.unspool.perfdata;

/**
 * What a stored wait says of itself, in bits of its header's {@code misc} that the kernel leaves
 * clear. This is a stored format, described in docs/file-format.md. With none of them, the cause of
 * the wait is unknown.
 */
public final class WaitFlags {
  public static final int BLOCKED = 0x100;
  public static final int PREEMPTED = 0x200;

  /** It was found by looking at its thread now and then, which misses other waits. */
  public static final int POLLED = 0x400;

  private WaitFlags() {}
}
