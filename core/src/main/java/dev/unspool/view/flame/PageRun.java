package dev.unspool.view.flame;

import dev.unspool.base.Json;
import dev.unspool.base.Text;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Profile;
import dev.unspool.profile.ThreadStates;
import java.util.List;

/** One profile of a page, whose stacks have been added to the {@link Tree}. run.js reads it. */
final class PageRun {
  /** A stretch takes more room than a cell, and more time to read. */
  private static final int CELLS_TO_A_STRETCH = 5;

  private final Aggregate aggregate;
  private final List<Metric> metrics;
  private final int runCount;
  private final int[] nodeOfRow;

  /**
   * @param metrics those of the page, in its order
   * @param runCount of how many runs the aggregate is the sum
   */
  PageRun(Aggregate aggregate, List<Metric> metrics, int runCount, int[] nodeOfRow) {
    this.aggregate = aggregate;
    this.metrics = metrics;
    this.runCount = runCount;
    this.nodeOfRow = nodeOfRow;
  }

  /**
   * @param places where each node has been written
   * @param isCompared then time is of no interest, but noise is, and so the squares of the periods
   * @param mostCells see {@link Cells#MOST}
   */
  void write(int[] places, boolean isCompared, int mostCells, Json json) {
    Profile profile = aggregate.profile();
    ThreadStates states = ThreadStates.of(aggregate);
    TimeScale scale =
        isCompared || !Cells.isTimed(profile)
            ? TimeScale.NONE
            : TimeScale.of(profile.timeline(), states);
    json.object().member("title", Text.printable(aggregate.title())).array("events");
    for (Metric metric : metrics) {
      json.object().member("name", Text.printable(metric.name()));
      json.member("unit", Text.printable(metric.unit())).end();
    }
    json.end().member("runCount", runCount).member("isEstimated", states.isEstimated());
    PageTasks tasks = new PageTasks(profile, states);
    SampleGroups groups = new SampleGroups(aggregate, metrics, tasks);
    groups.write(json);
    Cells.of(profile, nodeOfRow, groups, scale, mostCells).write(places, isCompared, json);
    List<ThreadStates.Life> lives = scale.exists() ? states.threads() : List.of();
    new Stretches(lives, tasks, scale, mostCells / CELLS_TO_A_STRETCH).write(json);
    tasks.write(json);
    json.end();
  }
}
