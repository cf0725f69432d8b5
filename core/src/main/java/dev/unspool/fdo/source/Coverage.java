package dev.unspool.fdo.source;

import dev.unspool.fdo.program.FunctionBlocks;

/** How much of what ran the debug information or the pseudo-probes place in a function. */
public final class Coverage {
  public long described;
  public long undescribed;

  /** The function with the most hits of the second kind. */
  public String mostUndescribed = "";

  private long most;

  public void add(FunctionBlocks function, long placed, long missed) {
    described += placed;
    undescribed += missed;
    if (missed > most) {
      most = missed;
      mostUndescribed = function.name;
    }
  }
}
