package dev.unspool.view.report;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.process.Task;
import dev.unspool.profile.Profile;
import dev.unspool.profile.Profile.Labels;
import dev.unspool.profile.ThreadNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sorts the labels of a profile into the groups that the columns of a report tell apart. */
final class LabelGroups {
  static final int NONE = -1;

  private static final int ID_WIDTH = 7;

  private final ThreadNames names;
  private final IntArrayList groupOfLabels = new IntArrayList();
  private final List<Labels> groups = new ArrayList<>();

  LabelGroups(Profile profile, List<Column> columns, RowFilter.Tasks filter, Latency latency) {
    names = new ThreadNames(profile);
    Map<List<String>, Integer> numbers = new HashMap<>();
    for (Labels labels : profile.allLabels()) {
      if (!filter.accepts(labels.task()) || !latency.accepts(labels)) {
        groupOfLabels.add(NONE);
        continue;
      }
      List<String> cells = new ArrayList<>();
      for (Column column : columns) {
        if (column.kind == SortKey.Kind.LABEL) {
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

  /** One of the group's threads. */
  Task task(int group) {
    return groups.get(group).task();
  }

  String cell(Column column, int group) {
    return cell(column, groups.get(group));
  }

  private String cell(Column column, Labels labels) {
    Task task = labels.task();
    return switch (column.key) {
      case COMM -> task.comm();
      case HOST -> task.host();
      case PID, TID -> idAndName(task.tid(), names.thread(task));
      case TGID -> idAndName(task.pid(), names.process(task));
      case CPU -> labels.cpu() < 0 ? "-001" : padded(labels.cpu(), 3, "0");
      case PARALLELISM -> padded(Latency.parallelismOf(labels), column.heading.length(), " ");
      default -> labels.others().getOrDefault(column.label, "");
    };
  }

  private static String idAndName(int id, Task task) {
    return padded(id, ID_WIDTH, " ") + ":" + task.comm();
  }

  private static String padded(int number, int width, String padding) {
    String digits = Integer.toString(number);
    return padding.repeat(Math.max(0, width - digits.length())) + digits;
  }
}
