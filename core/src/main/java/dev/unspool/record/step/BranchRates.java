package dev.unspool.record.step;

import dev.unspool.record.step.Loops.Loop;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns the time that a sample stands for into branches. A timer finds time, and a loop that misses
 * the cache takes a hundred times longer for a branch than one that does not.
 *
 * <p>Where two samples of a thread in a row fall in one loop, its induction variable tells how many
 * turns lay between them. That is false if the loop has ended and begun again meanwhile, but then
 * one measurement hardly ever repeats the last. So a loop's rate is believed while most of its
 * measurements agree. All other code is taken to run at the usual speed. A sample cannot be changed
 * once it is written, so what the early ones of a loop got wrong is made up for by the later ones.
 */
final class BranchRates {
  private static final double HIGHEST_RATE = 16;
  private static final double AGREEMENT = 1.5;

  // The bounds of making up, as multiples of a sample's own branches.
  private static final double LEAST_SHARE = 1.0 / 16;
  private static final double MOST_SHARE = 4;

  /** Beyond so many threads or loops, all are forgotten. */
  private static final int CAPACITY = 1 << 12;

  /**
   * @param rate the branches in a nanosecond
   * @param branches what the sample is to stand for
   */
  record Estimate(double rate, double branches, boolean isMeasured) {}

  private record Place(int pid, long header) {}

  private static final class History {
    int pairs;
    int agreed;
    double lastMeasured;
    double rate;
    long unmeasuredNanos;

    // The branches of all its samples: at the usual speed, at the measured one, and as written.
    double assumed;
    double measured;
    double written;

    void measure(double now) {
      pairs++;
      if (now > 0 && now < HIGHEST_RATE) {
        if (lastMeasured == 0
            || (now < AGREEMENT * lastMeasured && lastMeasured < AGREEMENT * now)) {
          agreed++;
          rate = now;
        }
        lastMeasured = now;
      }
    }

    Estimate add(long nanos, double usualRate) {
      assumed += (double) nanos * usualRate;
      unmeasuredNanos += nanos;
      if (rate > 0) {
        measured += (double) unmeasuredNanos * rate;
        unmeasuredNanos = 0;
      }
      boolean isMeasured = 2 * agreed > pairs;
      double believed = isMeasured ? rate : usualRate;
      double own = (double) nanos * believed;
      double owed = (isMeasured ? measured : assumed) - written;
      double branches = Math.clamp(owed, LEAST_SHARE * own, MOST_SHARE * own);
      written += branches;
      return new Estimate(believed, branches, isMeasured);
    }
  }

  private final Map<Integer, Loop> lastLoops = new HashMap<>();
  private final Map<Place, History> histories = new HashMap<>();

  /**
   * @param nanos the thread's running since its last sample
   * @param usualRate a guess from the trace's code
   */
  Estimate estimate(int pid, int tid, long nanos, double usualRate, @Nullable Loop loop) {
    Loop earlier = lastLoops.remove(tid);
    if (loop == null) {
      return new Estimate(usualRate, (double) nanos * usualRate, false);
    } else if (lastLoops.size() >= CAPACITY || histories.size() >= CAPACITY) {
      lastLoops.clear();
      histories.clear();
    }
    lastLoops.put(tid, loop);
    History history = histories.computeIfAbsent(new Place(pid, loop.header), _ -> new History());
    if (earlier != null && earlier.header == loop.header) {
      history.measure(loop.entriesSince(earlier) / (double) nanos);
    }
    return history.add(nanos, usualRate);
  }
}
