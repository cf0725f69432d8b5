package dev.unspool.testing;

import dev.unspool.finder.BinaryFinder;
import dev.unspool.process.Task;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.AggregateBuilder;
import dev.unspool.profile.ThreadLog;
import dev.unspool.profile.ThreadStates;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Makes up the lives of processes, sampled once a millisecond. Times are in milliseconds. */
public final class MadeThreads {
  public static final long MILLISECOND = 1_000_000;

  /** Where the recording's clock stands at the time 0. */
  public static final long ZERO = 1000 * MILLISECOND;

  private record Happening(long time, Runnable telling) {}

  private final ThreadLog log = new ThreadLog();
  private final List<Happening> happenings = new ArrayList<>();
  private int tasks;

  public Task command(String name, int end) {
    Task task = new Task(tasks++, 100, 100, name, "");
    at(0, () -> log.executed(task, nanos(0)));
    at(end, () -> log.exited(task, nanos(end)));
    return task;
  }

  public Task child(Task parent, String name, int start, int end) {
    return forked(parent, new Task(tasks, 100 + tasks, 100 + tasks++, name, ""), start, end);
  }

  public Task thread(Task parent, String name, int start, int end) {
    return forked(parent, new Task(tasks, parent.pid(), 100 + tasks++, name, ""), start, end);
  }

  /** A child that runs all its life. */
  public Task busyChild(Task parent, String name, int start, int end) {
    Task task = child(parent, name, start, end);
    runs(task, start, end, 1);
    return task;
  }

  /** It gets one millisecond in each {@code every}. */
  public void runs(Task task, int from, int to, int every) {
    for (int time = from + 1; time <= to; time += every) {
      long nanos = nanos(time);
      at(time, () -> log.ran(task, nanos, MILLISECOND));
    }
  }

  private Task forked(Task parent, Task task, int start, int end) {
    at(start, () -> log.forked(task, parent.tid(), nanos(start)));
    at(end, () -> log.exited(task, nanos(end)));
    return task;
  }

  private void at(int time, Runnable telling) {
    happenings.add(new Happening(time, telling));
  }

  private static long nanos(int time) {
    return ZERO + time * MILLISECOND;
  }

  public ThreadStates states() {
    happenings.sort(Comparator.comparingLong(Happening::time));
    happenings.forEach(happening -> happening.telling().run());
    Aggregate aggregate = new AggregateBuilder("made", BinaryFinder.local()).build();
    aggregate.profile().timeline().setThreads(log);
    return ThreadStates.of(aggregate);
  }
}
