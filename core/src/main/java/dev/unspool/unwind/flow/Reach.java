package dev.unspool.unwind.flow;

import java.util.Arrays;

/** Where a call to one function can be running without a further frame: in it, or by tail calls. */
public final class Reach {
  /** How well a call explains a frame at some address. */
  public enum Fit {
    NONE,
    /** The call is computed, or leads to a jump that is. */
    POSSIBLE,
    CERTAIN
  }

  private final long[] addresses;
  private final boolean isOpen;
  private final long casesFrom;
  private final long casesTo;

  /** The cases of its switches, which were not followed, may lie between the last two. */
  Reach(long[] sortedAddresses, boolean isOpen, long casesFrom, long casesTo) {
    this.addresses = sortedAddresses;
    this.isOpen = isOpen;
    this.casesFrom = casesFrom;
    this.casesTo = casesTo;
  }

  /** For an address in the same binary, without the bit that selects Thumb. */
  public Fit fit(long address) {
    if (Arrays.binarySearch(addresses, address) >= 0) {
      return Fit.CERTAIN;
    }
    return address >= casesFrom && address < casesTo ? Fit.POSSIBLE : fitElsewhere();
  }

  /** For an address in other code. */
  public Fit fitElsewhere() {
    return isOpen ? Fit.POSSIBLE : Fit.NONE;
  }
}
