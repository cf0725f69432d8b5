package dev.unspool.view.annotate;

import com.carrotsearch.hppc.IntIntHashMap;
import dev.unspool.perfdata.Event;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import java.util.Arrays;

/**
 * What one event spent at some numbered places, such as lines, each of which is a set of frames.
 */
final class Costs {
  private static final int NOWHERE = -1;

  /** In the samples that were taken at the place itself. */
  final long[] self;

  /** In those too that have it on their stack. A recursion counts once. */
  final long[] withCallees;

  /** The number of the latter. */
  final long[] samples;

  private final int[] lastRow;

  Costs(Profile profile, Event event, IntIntHashMap placeOfFrame, int placeCount) {
    self = new long[placeCount];
    withCallees = new long[placeCount];
    samples = new long[placeCount];
    lastRow = new int[placeCount];
    Arrays.fill(lastRow, -1);
    StackTree stacks = profile.stacks();
    for (int row = 0; row < profile.rowCount(); row++) {
      if (profile.labels(row).event().index() != event.index()) {
        continue;
      }
      int sampled = placeOfFrame.getOrDefault(profile.leaf(row), NOWHERE);
      if (sampled != NOWHERE) {
        self[sampled] += profile.period(row);
      }
      count(sampled, profile, row);
      for (int stack = profile.stack(row); stack != StackTree.EMPTY; stack = stacks.caller(stack)) {
        count(placeOfFrame.getOrDefault(stacks.frame(stack), NOWHERE), profile, row);
      }
    }
  }

  private void count(int place, Profile profile, int row) {
    if (place != NOWHERE && lastRow[place] != row) {
      lastRow[place] = row;
      withCallees[place] += profile.period(row);
      samples[place] += profile.samples(row);
    }
  }
}
