package dev.unspool.base;

/** How far compressed input may expand. Small inputs may do so as they like. */
public enum ExpansionLimit {
  /** The largest dumps of a stack that never changes reach 2,500 to 1. */
  OF_RECORDS(10_000),
  OF_PROFILES(1000);

  private static final long ALWAYS_ALLOWED = 256 << 20;

  private final int ratio;

  ExpansionLimit(int ratio) {
    this.ratio = ratio;
  }

  /** Throws {@link Malformed} if so many packed bytes have given too many plain ones. */
  public void check(long packed, long plain) {
    if (plain > ALWAYS_ALLOWED && plain > ratio * packed) {
      throw new Malformed("it expands past the limit of " + ratio + " times its size");
    }
  }
}
