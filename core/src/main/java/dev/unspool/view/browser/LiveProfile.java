package dev.unspool.view.browser;

/** A profile that is still growing. */
public interface LiveProfile {
  /** The time until {@link #next} is due; 0 or less if it is. */
  long millisLeft();

  /** The profile as it is now. */
  BrowsedProfile next();

  /** Such as the rate of samples, for the title. */
  String status();

  /** Switches between letting old samples fade and forgetting them. True for the latter. */
  boolean toggleZeroing();

  /** Writes a recording of the latest samples, and says what it did. */
  String save();

  boolean hasEnded();
}
