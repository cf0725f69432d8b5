package dev.unspool.view.diff;

import dev.unspool.merge.Merger;
import dev.unspool.process.Task;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Profile.Labels;
import dev.unspool.symbol.Symbolizer;
import java.util.HashMap;
import java.util.Map;

/** Adds up the runs of a {@link RunSet}. Threads of one name become one, and runs stay apart. */
public final class RunAdder {
  private static final int NO_ID = -1;

  private final Merger merger;
  private int count;

  /** Files are looked for where {@code symbolizer} would look. */
  public RunAdder(Symbolizer symbolizer) {
    merger = new Merger(Merger.Keeping.FLEET_NAMES, symbolizer);
  }

  public void add(Aggregate run) {
    String number = Integer.toString(count); // a merger keeps hosts apart, and no other label
    merger.add(run, task -> new Task(0, NO_ID, NO_ID, task.comm(), number));
    count++;
  }

  public Aggregate sum(String title) {
    Aggregate sum = merger.result(title);
    Map<String, Task> threads = new HashMap<>();
    return sum.with(sum.profile().relabelled(labels -> withRun(labels, threads)));
  }

  private static Labels withRun(Labels labels, Map<String, Task> threads) {
    Task task = labels.task();
    return new Labels(
        labels.metric(),
        threads.computeIfAbsent(
            task.comm(), comm -> new Task(task.number(), NO_ID, NO_ID, comm, "")),
        labels.cpu(),
        labels.end(),
        labels.unwound(),
        Map.of(RunSet.LABEL, task.host()));
  }
}
