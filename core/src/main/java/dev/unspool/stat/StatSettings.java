package dev.unspool.stat;

import dev.unspool.linux.Launch;
import dev.unspool.record.capture.Target;
import dev.unspool.record.event.Counting;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that decides what is counted, and when.
 *
 * @param inherits count the threads and processes that the target starts
 * @param eachCgroup count every event once for each of these; none for the target's own cgroups
 */
public record StatSettings(
    Counting counting,
    Target target,
    boolean inherits,
    List<String> eachCgroup,
    Aggregation aggregation,
    Repetition repetition,
    Intervals intervals,
    Set<Flag> flags) {

  public enum Flag {
    /** Give what a multiplexed counter has counted, and no estimate for the whole time. */
    UNSCALED,
    /** Keep the numbered instances of a PMU apart. */
    UNMERGED,
    /** Add up the kinds of core of a hybrid processor. */
    HYBRID_MERGED,
    /** Print the whole after the intervals. */
    SUMMARY,
    /** Write the page cache out before each run. */
    SYNC,
    VERBOSE
  }

  /**
   * How often the command runs.
   *
   * @param runs 0 for no end
   * @param before a command that goes before each run, and {@code after} one that follows it
   */
  public record Repetition(int runs, @Nullable Launch before, @Nullable Launch after) {}

  /**
   * When counts are printed.
   *
   * @param millis between two printings, or 0 to print only at the end
   * @param limitMillis after which a run is ended, or 0
   */
  public record Intervals(long millis, long limitMillis) {}

  boolean has(Flag flag) {
    return flags.contains(flag);
  }
}
