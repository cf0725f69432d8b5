package dev.unspool;

/**
 * Adds up profiles from any number of machines and builds, as {@code unspool merge} does. The
 * result does not depend on their order or grouping. Memory grows with the number of distinct
 * stacks, and no profile is kept. A merger is for one thread at a time.
 */
public final class Merger {
  private final dev.unspool.merge.Merger inner;
  private final boolean hasInlines;

  /** Makes one with the default options. */
  public Merger() {
    this(Options.defaults());
  }

  /** Makes one that also looks in the places of these options for names that profiles lack. */
  public Merger(Options options) {
    hasInlines = options.hasInlines();
    inner =
        new dev.unspool.merge.Merger(
            dev.unspool.merge.Merger.Keeping.FLEET_NAMES, options.places().symbolizer());
  }

  /**
   * Adds a profile, and returns this merger.
   *
   * @throws ArithmeticException if an event's weight would no longer fit a {@code long}; nothing is
   *     added then
   */
  public Merger add(Profile profile) {
    return profile.locked(
        aggregate -> {
          String excess = inner.excessOf(aggregate);
          if (excess != null) {
            throw new ArithmeticException(excess);
          }
          inner.add(aggregate);
          return this;
        });
  }

  /** Returns the sum so far. More may be added afterwards. */
  public Profile profile() {
    return new Profile(inner.result("the merged profile"), hasInlines);
  }
}
