package dev.unspool.view.report;

import dev.unspool.analysis.SampleLabels;
import dev.unspool.profile.Profile;
import dev.unspool.profile.Selection;
import java.util.BitSet;

/**
 * How a report treats the share of the wall time: a sample's period, divided by the number of
 * threads that were running.
 *
 * @param isFirst rows go by it, and not by their CPU time
 * @param levels the numbers of running threads whose samples are shown; empty for all
 */
public record Latency(boolean isFirst, BitSet levels) {
  /** With so many samples in a hundred taken alone, the column would only repeat the overhead. */
  private static final int SERIAL_PERCENT = 99;

  /** 1 for samples of which it is not known. */
  static int parallelismOf(Profile.Labels labels) {
    String level = labels.others().get(SampleLabels.PARALLELISM);
    return level == null ? 1 : Integer.parseInt(level);
  }

  boolean accepts(Profile.Labels labels) {
    return levels.isEmpty() || Selection.allows(levels, parallelismOf(labels));
  }

  /** Whether a table has the column without being asked for it. */
  static boolean isTelling(Profile profile) {
    long all = 0;
    long alone = 0;
    for (int row = 0; row < profile.rowCount(); row++) {
      all += profile.samples(row);
      alone += parallelismOf(profile.labels(row)) == 1 ? profile.samples(row) : 0;
    }
    return 100 * alone < SERIAL_PERCENT * all;
  }
}
