package dev.unspool.unwind.flow;

import dev.unspool.base.Extent;
import java.util.Arrays;
import java.util.List;

/** Where a call to one function can be running without a further frame: in it, or by tail calls. */
public final class Reach {
  private final long[] addresses;
  private final Extent cases;
  private final List<String> imports;
  private final boolean isOpen;

  Reach(long[] sortedAddresses, Extent cases, List<String> imports, boolean isOpen) {
    this.addresses = sortedAddresses;
    this.cases = cases;
    this.imports = imports;
    this.isOpen = isOpen;
  }

  /** For an address in the same binary, without the bit that selects Thumb. */
  public boolean includes(long address) {
    return Arrays.binarySearch(addresses, address) >= 0;
  }

  /** Whether a case of one of its switches, which are not followed, may lie there. */
  public boolean mayInclude(long address) {
    return cases.contains(address);
  }

  /** The symbols of other binaries to which it makes tail calls. */
  public List<String> imports() {
    return imports;
  }

  /** Whether it has a jump that could lead anywhere. */
  public boolean isOpen() {
    return isOpen;
  }
}
