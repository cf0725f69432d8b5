package dev.unspool.view.summary;

import dev.unspool.base.Text;
import dev.unspool.process.Task;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Names;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import dev.unspool.stack.SourceFrame;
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
          groups.add(new Group(threads, nanos / threads.size(), calls(frames), lineOf(frames)));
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

  /** How many of the innermost frames are those of the library that waits; 0 if all would be. */
  private int inLibrary(List<Integer> frames) {
    FrameTable table = profile.frames();
    for (int i = 0; i < frames.size(); i++) {
      if (!table.binary(frames.get(i)).equals(table.binary(frames.getFirst()))) {
        return i;
      }
    }
    return 0;
  }

  /** Of the library, only the function that was called says something. */
  private List<String> calls(List<Integer> frames) {
    Functions functions = names.functions();
    List<String> calls = new ArrayList<>();
    int called = inLibrary(frames) - 1;
    for (int i = frames.size() - 1; i >= 0; i--) {
      for (int function : functions.of(frames.get(i))) {
        if (functions.hasSymbol(function)) {
          calls.add(functions.briefName(function));
          if (i <= called) {
            return calls;
          }
        }
      }
    }
    return calls.isEmpty() ? List.of("[unknown]") : calls;
  }

  private String lineOf(List<Integer> frames) {
    int caller = inLibrary(frames);
    // In a static program, the library's frames are those without lines.
    for (int frame : frames.subList(caller, caller > 0 ? caller + 1 : frames.size())) {
      SourceFrame level = HotLines.ownLevel(names.source(frame));
      String file = level == null ? null : level.file();
      if (level != null && file != null) {
        return Text.baseName(file) + ":" + level.line();
      }
    }
    return "";
  }
}
