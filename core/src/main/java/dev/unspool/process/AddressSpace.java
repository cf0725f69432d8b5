package dev.unspool.process;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a process had mapped at one moment. It never changes, so threads can share it. */
public final class AddressSpace {
  public static final AddressSpace EMPTY = new AddressSpace(new Mapping[0]);

  private final Mapping[] mappings; // in order of address, without overlaps

  private AddressSpace(Mapping[] mappings) {
    this.mappings = mappings;
  }

  public List<Mapping> mappings() {
    return List.of(mappings);
  }

  public @Nullable Mapping at(long address) {
    int index = firstEndingAfter(address);
    return index < mappings.length && mappings[index].contains(address) ? mappings[index] : null;
  }

  /** The end of the highest mapping, or 0 if there is none. */
  public long end() {
    return mappings.length == 0 ? 0 : mappings[mappings.length - 1].end();
  }

  /** This space after an mmap, which replaces whatever it overlaps. */
  public AddressSpace with(Mapping added) {
    if (Long.compareUnsigned(added.start(), added.end()) >= 0) {
      return this;
    }
    int first = firstEndingAfter(added.start());
    int after = firstEndingAfter(added.end());
    boolean splitsFirst = startsBefore(first, added.start());
    boolean splitsLast = startsBefore(after, added.end());
    int place = splitsFirst ? first + 1 : first;
    Mapping[] changed = new Mapping[place + 1 + mappings.length - after];
    System.arraycopy(mappings, 0, changed, 0, first);
    System.arraycopy(mappings, after, changed, place + 1, mappings.length - after);
    changed[place] = added;
    if (splitsFirst) {
      changed[first] = mappings[first].between(mappings[first].start(), added.start());
    }
    if (splitsLast) {
      changed[place + 1] = mappings[after].between(added.end(), mappings[after].end());
    }
    return new AddressSpace(changed);
  }

  private boolean startsBefore(int index, long address) {
    return index < mappings.length && Long.compareUnsigned(mappings[index].start(), address) < 0;
  }

  private int firstEndingAfter(long address) {
    int low = 0;
    int high = mappings.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (Long.compareUnsigned(mappings[middle].end(), address) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
