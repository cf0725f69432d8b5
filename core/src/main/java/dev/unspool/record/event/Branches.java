package dev.unspool.record.event;

/**
 * How branch stacks are taken.
 *
 * @param filter the {@link BranchFilter} of the events that name none; 0 for no branches
 * @param overhead 0 if the hardware records them; else the time for which stepping may hold
 *     threads, as a share of the time that they run
 */
public record Branches(long filter, double overhead) {
  public static final Branches NONE = new Branches(0, 0);

  public boolean areStepped() {
    return overhead > 0;
  }
}
