package dev.unspool.view.summary;

import dev.unspool.process.Task;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Names;
import dev.unspool.profile.OwnFrames;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Where each thread has waited longest. Threads that did so with the same stack are a group. */
final class WaitingThreads {
  /**
   * @param nanos the wait of one of the threads, on average
   * @param calls outermost first
   * @param line where the waiting library was called, as in {@code pool.c:12}, or empty
   */
  record Group(List<Task> threads, long nanos, List<String> calls, String line) {}

  private final Profile profile;
  private final Names names;

  WaitingThreads(Profile profile, Names names) {
    this.profile = profile;
    this.names = names;
  }

  /** The smallest groups come first: idle workers are many, and the thread that is stuck is one. */
  List<Group> groups(Metric waits) {
    Map<Task, Map<List<Integer>, Long>> byThread = new LinkedHashMap<>();
    for (int row : profile.rowsOf(waits)) {
      if (WaitSites.isRunnable(profile, row)) {
        continue;
      }
      byThread
          .computeIfAbsent(profile.labels(row).task(), _ -> new HashMap<>())
          .merge(userFrames(row), profile.period(row), Long::sum);
    }
    Map<List<Integer>, List<Task>> byStack = new LinkedHashMap<>();
    byThread.forEach(
        (task, stacks) ->
            byStack
                .computeIfAbsent(
                    Collections.max(stacks.entrySet(), Map.Entry.comparingByValue()).getKey(),
                    _ -> new ArrayList<>())
                .add(task));
    List<Group> groups = new ArrayList<>();
    byStack.forEach(
        (frames, threads) -> {
          long nanos = 0;
          for (Task task : threads) {
            nanos += Objects.requireNonNull(byThread.get(task)).getOrDefault(frames, 0L);
          }
          threads.sort(Comparator.comparingInt(Task::tid));
          OwnFrames own =
              OwnFrames.of(frames.reversed().stream().mapToInt(frame -> frame).toArray(), names);
          List<String> calls = own.calls(names.functions());
          groups.add(
              new Group(
                  threads,
                  nanos / threads.size(),
                  calls.isEmpty() ? List.of("[unknown]") : calls,
                  WaitSites.lineOf(own, names)));
        });
    groups.sort(
        Comparator.comparingInt((Group group) -> group.threads().size())
            .thenComparingInt(group -> group.threads().getFirst().tid()));
    return groups;
  }

  /** Innermost first. */
  private List<Integer> userFrames(int row) {
    List<Integer> frames = new ArrayList<>();
    StackTree stacks = profile.stacks();
    for (int at = profile.stack(row); at != StackTree.EMPTY; at = stacks.caller(at)) {
      if (!profile.frames().binary(stacks.frame(at)).kind().isKernel()) {
        frames.add(stacks.frame(at));
      }
    }
    return frames;
  }
}
