package dev.unspool.pipeline.join;

import dev.unspool.base.PairIndex;
import dev.unspool.process.Task;
import dev.unspool.stack.End;
import dev.unspool.unwind.Frames;
import java.util.Arrays;

/**
 * A stack that outran its dump, and the rule by which it gets its outer frames. The candidates are
 * the paths that its outermost frame has been seen with. docs/unwinding.md explains the rule.
 */
public final class CutStack {
  /** Unwinds the sample again, with its dump continued by a reading of the live stack. */
  public interface Continuation {
    /** Appends all user frames. A call that cannot lead to the frame below it ends the walk. */
    End unwind(StackReading reading, Frames out);
  }

  // A frame must have been seen so often for a rival to have had its chance.
  private static final int SIGHTINGS_OF_SAMPLES = 4;
  static final int SIGHTINGS_OF_READINGS = 8;

  final Task task;
  final long time;
  final UserStack stack;
  final CallerHistory history;

  private int proven = CallerHistory.UNKNOWN;
  private boolean wasWatched;
  private boolean isUnusual;

  public CutStack(Task task, long time, UserStack stack, CallerHistory history) {
    this.task = task;
    this.time = time;
    this.stack = stack;
    this.history = history;
  }

  public CallerHistory history() {
    return history;
  }

  /** Its thread's stack had been read before it was taken. */
  void noteWatch() {
    wasWatched = true;
  }

  /** See {@link StackShapes#isUnusual}. */
  void noteUnusual() {
    isUnusual = true;
  }

  /** Its outermost frame has lived on since a reading that gave it this path. */
  void prove(int path) {
    proven = path;
    history.confirm(task, stack, path);
  }

  public boolean isProven() {
    return proven != CallerHistory.UNKNOWN;
  }

  /** The path of its outermost frame while recording, or {@link CallerHistory#UNKNOWN}. */
  public int pathByReadings() {
    Sightings seen = history.sightings;
    int frame = history.outermostOf(task, stack);
    if (isProven() || frame == PairIndex.ABSENT || seen.count(frame) < SIGHTINGS_OF_READINGS) {
      return proven;
    }
    int[] candidates = seen.candidates(frame);
    if (candidates.length == 1) {
      boolean isLikeOthers =
          !(seen.isRepetitive(frame) || isUnusual) || history.isConfirmed(stack, candidates[0]);
      return isLikeOthers ? candidates[0] : CallerHistory.UNKNOWN;
    }
    // Once the watch has begun, a sample without a proof is just where a brief caller would be.
    return wasWatched || candidates.length > Sightings.MAX_CANDIDATES
        ? CallerHistory.UNKNOWN
        : soleConfirmed(candidates);
  }

  private int soleConfirmed(int[] candidates) {
    int[] confirmed =
        Arrays.stream(candidates).filter(path -> history.isConfirmed(stack, path)).toArray();
    return confirmed.length == 1 ? confirmed[0] : CallerHistory.UNKNOWN;
  }

  /** The same in a stored recording, where only the thread's whole stacks can tell. */
  public int pathBySamples() {
    int frame = history.outermostOf(task, stack);
    if (frame == PairIndex.ABSENT || history.sightings.count(frame) < SIGHTINGS_OF_SAMPLES) {
      return CallerHistory.UNKNOWN;
    }
    int[] candidates = history.sightings.candidates(frame);
    return candidates.length == 1 ? candidates[0] : CallerHistory.UNKNOWN;
  }
}
