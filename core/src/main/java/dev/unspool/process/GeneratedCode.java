package dev.unspool.process;

import dev.unspool.base.Overlays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a runtime has its generated code at one moment, by a jitdump or by a perf map with times.
 * Addresses are reused, so each piece of code is a binary of its own. It never changes.
 */
public final class GeneratedCode {
  /** Code that came to its address between two times on the samples' clock. */
  public record Placement(long after, long by, Mapping mapping) {}

  private final List<Placement> placements;
  private final Overlays overlays;
  private final int limit;

  // How many placements have happened for certain, and how many may have.
  private final int certain;
  private final int possible;

  /** The moment before all of these, which are in the order in which they happened. */
  public GeneratedCode(List<Placement> placements) {
    long[] starts = new long[placements.size()];
    long[] ends = new long[starts.length];
    for (int i = 0; i < starts.length; i++) {
      starts[i] = placements.get(i).mapping().start();
      ends[i] = placements.get(i).mapping().end();
    }
    this.placements = placements;
    overlays = new Overlays(starts, ends);
    limit = starts.length;
    certain = 0;
    possible = 0;
  }

  private GeneratedCode(GeneratedCode other, int certain, int possible, int limit) {
    placements = other.placements;
    overlays = other.overlays;
    this.certain = certain;
    this.possible = possible;
    this.limit = limit;
  }

  /** The same for ever. */
  GeneratedCode frozen() {
    return new GeneratedCode(this, certain, possible, 0);
  }

  /** At a later time; without a time, at the last. Null if nothing has changed by then. */
  @Nullable GeneratedCode advancedTo(long time) {
    long now = time > 0 ? time : Long.MAX_VALUE;
    int begun = possible;
    while (begun < limit && placements.get(begun).after() <= now) {
      begun++;
    }
    int done = certain;
    while (done < Math.min(begun, limit) && placements.get(done).by() <= now) {
      done++;
    }
    return done == certain && begun == possible
        ? null
        : new GeneratedCode(this, done, begun, limit);
  }

  /** Null also while one piece of code may or may not have replaced another. */
  @Nullable Mapping at(long address) {
    int top = overlays.top(address, possible);
    boolean isInDoubt = top >= certain && overlays.top(address, top) != Overlays.NONE;
    return top == Overlays.NONE || isInDoubt ? null : placements.get(top).mapping();
  }
}
