package dev.unspool.dwarf.frame;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Malformed;
import dev.unspool.dwarf.frame.FrameSection.Fde;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The functions of a section that has no sound header, found by reading every entry. */
final class ScannedIndex {
  private final FrameSection section;
  private final long[] starts;
  private final int[] offsets;

  ScannedIndex(FrameSection section) {
    this.section = section;
    LongArrayList foundStarts = new LongArrayList();
    LongArrayList foundOffsets = new LongArrayList();
    try {
      for (int offset = 0; offset < section.size(); offset = section.next(offset)) {
        Fde fde = soundFde(offset);
        // A linker leaves the entries of discarded functions in place, at address 0.
        if (fde != null && fde.start() != 0 && fde.size() != 0) {
          foundStarts.add(fde.start());
          foundOffsets.add(offset);
        }
      }
    } catch (Malformed cut) {
      // The entries before the damage still serve.
    }
    starts = foundStarts.toArray();
    Arrays.sort(starts);
    offsets = new int[starts.length];
    for (int i = starts.length - 1; i >= 0; i--) {
      offsets[lastStartingBy(foundStarts.get(i))] = (int) foundOffsets.get(i);
    }
  }

  @Nullable Fde find(long address) {
    int index = lastStartingBy(address);
    Fde fde = index < 0 ? null : section.fdeAt(offsets[index]);
    return fde != null && fde.covers(address) ? fde : null;
  }

  private int lastStartingBy(long address) {
    int low = -1;
    int high = starts.length - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (starts[middle] <= address) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  private @Nullable Fde soundFde(int offset) {
    try {
      return section.fdeAt(offset);
    } catch (Malformed damaged) {
      return null;
    }
  }
}
