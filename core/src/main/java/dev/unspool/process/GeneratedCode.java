package dev.unspool.process;

import dev.unspool.base.RangeIndex;
import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.elf.JitDump;
import dev.unspool.elf.JitLoad;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a runtime had its generated code through time, from a jitdump. Addresses are reused, so
 * each load of code is a binary of its own. A moment is known by how many placements have happened.
 */
public final class GeneratedCode {
  private final Mapping[] mappings;
  private final long[] times; // on the samples' clock, and never falling
  private final RangeIndex index; // each value is a place among the mappings
  private final int lastMoment;

  /**
   * Adds the dump's code to {@code binaries}.
   *
   * @param sameClock whether samples are timed by CLOCK_MONOTONIC, as the dump is
   * @param mapped when the runtime mapped the dump, on the samples' clock; 0 if unknown
   */
  public GeneratedCode(
      JitDump dump, String path, Binaries binaries, boolean sameClock, long mapped) {
    List<JitDump.Placement> placements = dump.placements();
    mappings = new Mapping[placements.size()];
    times = new long[mappings.length];
    // A runtime writes its first record just after mapping the file, which ties the two clocks.
    // With nothing to tie them all code counts as present, and the last at an address wins.
    boolean timed = dump.hasClockTimes() && (sameClock || mapped != 0);
    long shift = sameClock || placements.isEmpty() ? 0 : mapped - placements.getFirst().time();
    IdentityHashMap<JitLoad, Binary> known = new IdentityHashMap<>();
    RangeIndex.Builder ranges = new RangeIndex.Builder();
    for (int i = 0; i < mappings.length; i++) {
      JitDump.Placement placement = placements.get(i);
      JitLoad code = placement.code();
      Binary binary = known.computeIfAbsent(code, _ -> binaries.add(path, code));
      long start = placement.address();
      mappings[i] = new Mapping(start, start + code.size(), code.codeOffset(), binary, true);
      times[i] = Math.max(i == 0 ? 0 : times[i - 1], timed ? placement.time() + shift : 0);
      ranges.add(start, start + code.size(), i);
    }
    index = ranges.build();
    lastMoment = mappings.length;
  }

  private GeneratedCode(GeneratedCode whole, int end) {
    mappings = whole.mappings;
    times = whole.times;
    lastMoment = end;
    index = whole.index;
  }

  GeneratedCode until(int moment) {
    return new GeneratedCode(this, moment);
  }

  /**
   * The moment of a time, which is not before the moment {@code from}. Without a time, the last.
   */
  int momentAt(long time, int from) {
    int moment = from;
    while (moment < lastMoment && (times[moment] <= time || time <= 0)) {
      moment++;
    }
    return moment;
  }

  /** The code that had last been put at an address by a moment. */
  @Nullable Mapping at(long address, int moment) {
    long last = -1;
    for (int slot = index.find(address);
        slot != RangeIndex.NONE;
        slot = index.findBefore(slot, address)) {
      last = index.value(slot) < moment ? Math.max(last, index.value(slot)) : last;
    }
    return last < 0 ? null : mappings[(int) last];
  }
}
