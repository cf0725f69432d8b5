package dev.unspool.view.report;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.process.Task;
import dev.unspool.profile.Profile;
import dev.unspool.profile.Profile.Labels;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sorts the labels of a profile into the groups that the columns of a report tell apart. */
final class Threads {
  static final int NONE = -1;

  private static final int ID_WIDTH = 7;

  private final Map<Integer, Task> latestOfThread = new HashMap<>();
  private final Map<Integer, Task> ofProcess = new HashMap<>();
  private final IntArrayList groupOfLabels = new IntArrayList();
  private final List<Labels> groups = new ArrayList<>();

  Threads(Profile profile, List<Column> columns, RowFilter.Tasks filter) {
    for (Labels labels : profile.allLabels()) {
      remember(labels.task());
    }
    Map<List<String>, Integer> numbers = new HashMap<>();
    for (Labels labels : profile.allLabels()) {
      if (!filter.accepts(labels.task())) {
        groupOfLabels.add(NONE);
        continue;
      }
      List<String> cells = new ArrayList<>();
      for (Column column : columns) {
        if (column.kind == Column.Kind.THREAD) {
          cells.add(cell(column, labels));
        }
      }
      Integer known = numbers.putIfAbsent(cells, groups.size());
      groupOfLabels.add(known == null ? groups.size() : known);
      if (known == null) {
        groups.add(labels);
      }
    }
  }

  /** {@link #NONE} for labels that are filtered out. */
  int groupOf(int labels) {
    return groupOfLabels.get(labels);
  }

  String cell(Column column, int group) {
    return cell(column, groups.get(group));
  }

  private String cell(Column column, Labels labels) {
    Task task = labels.task();
    return switch (column) {
      case COMM -> task.comm();
      case HOST -> task.host();
      case PID, TID -> idAndName(task.tid(), latestOfThread.getOrDefault(task.tid(), task));
      case TGID -> idAndName(task.pid(), ofProcess.getOrDefault(task.pid(), task));
      case CPU -> labels.cpu() < 0 ? "-001" : padded(labels.cpu(), 3, "0");
      default -> throw new IllegalArgumentException(column + " does not describe a thread");
    };
  }

  /** A thread goes by its last name, and a process by its main thread's if that has samples. */
  private void remember(Task task) {
    Task known = latestOfThread.get(task.tid());
    if (known == null || known.number() < task.number()) {
      latestOfThread.put(task.tid(), task);
      if (task.tid() == task.pid() || !ofProcess.containsKey(task.pid())) {
        ofProcess.put(task.pid(), task);
      }
    }
  }

  private static String idAndName(int id, Task task) {
    return padded(id, ID_WIDTH, " ") + ":" + task.comm();
  }

  private static String padded(int number, int width, String padding) {
    String digits = Integer.toString(number);
    return padding.repeat(Math.max(0, width - digits.length())) + digits;
  }
}
