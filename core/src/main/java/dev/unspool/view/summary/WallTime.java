package dev.unspool.view.summary;

import dev.unspool.base.Figures;
import dev.unspool.base.Text;
import dev.unspool.process.Task;
import dev.unspool.profile.ThreadStates;
import dev.unspool.profile.ThreadStates.Life;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** What limits the wall time, in a few rows. Where that is plain without them, there are none. */
final class WallTime {
  private static final int MOST_ROWS = 6;
  private static final long SHORTEST_WALL = 200_000_000;

  /** The shares of the wall time from which a stretch has a row, from fine to coarse. */
  private static final double[] LEAST_SHARES = {0.04, 0.07, 0.1, 0.15, 0.2};

  /** A stretch that is shorter than this part of the longest shares a row with its like. */
  private static final int MINOR_PART = 6;

  /** With more than this share in one thread or one process, the others are a detail. */
  private static final double NEARLY_ALL = 0.9;

  /** So many processes may be no more than a program and its wrappers. */
  private static final int WRAPPED = 3;

  private static final int MOST_ANCESTORS = 2;

  /** One long stretch, short ones that follow each other, or scattered ones of one thread. */
  record Row(List<Stretch> stretches) {
    long start() {
      return stretches.getFirst().start();
    }

    long end() {
      return stretches.getLast().end();
    }

    long length() {
      return stretches.stream().mapToLong(Stretch::length).sum();
    }

    boolean isScattered() {
      return length() < end() - start();
    }

    boolean isOfOneThread() {
      return stretches.stream().map(Stretch::thread).distinct().count() == 1;
    }
  }

  private final ThreadStates states;
  private final Map<Life, ProcessNode> processes;
  private final List<Stretch> path;
  private final List<Stretch> serial;

  WallTime(ThreadStates states) {
    this.states = states;
    processes = ProcessNode.all(states);
    List<ProcessNode> roots = new ArrayList<>(processes.values());
    roots.removeIf(process -> process.parent != null);
    path =
        roots.size() == 1 && wall() >= SHORTEST_WALL ? LongestPath.of(roots.getFirst()) : List.of();
    serial = path.isEmpty() ? List.of() : SerialStretches.of(states, path);
  }

  long start() {
    return states.start();
  }

  long wall() {
    return states.end() - states.start();
  }

  int processCount() {
    return processes.size();
  }

  List<Row> longestPath() {
    if (path.isEmpty()) {
      return List.of();
    }
    Map<Life, Long> times = new LinkedHashMap<>();
    path.forEach(stretch -> times.merge(stretch.thread(), stretch.length(), Long::sum));
    Life most = Collections.max(times.entrySet(), Map.Entry.comparingByValue()).getKey();
    boolean isPlain =
        times.getOrDefault(most, 0L) > NEARLY_ALL * (double) wall()
            && (most.parent() == null || processes.size() <= WRAPPED);
    return isPlain ? List.of() : rowsOf(path);
  }

  long serialNanos() {
    return serial.stream().mapToLong(Stretch::length).sum();
  }

  /** None for a command that hardly ever did two things at once. */
  List<Row> serialStretches() {
    if (wall() - serialNanos() < Math.max(SHORTEST_WALL / 2, LEAST_SHARES[0] * (double) wall())) {
      return List.of();
    }
    List<Row> rows = new ArrayList<>(rowsOf(serial));
    Set<Stretch> shown = new HashSet<>();
    rows.forEach(row -> shown.addAll(row.stretches()));
    // A program that forks and joins again and again has many short ones, all in one thread.
    Map<Life, List<Stretch>> rest = new LinkedHashMap<>();
    for (Stretch stretch : serial) {
      if (!shown.contains(stretch)) {
        rest.computeIfAbsent(stretch.thread(), _ -> new ArrayList<>()).add(stretch);
      }
    }
    rest.values().stream()
        .map(Row::new)
        .filter(row -> row.length() >= (1 - NEARLY_ALL) * (double) wall())
        .forEach(rows::add);
    return rows;
  }

  private List<Row> rowsOf(List<Stretch> stretches) {
    List<Row> rows = List.of();
    for (int i = 0; i == 0 || (rows.size() > MOST_ROWS && i < LEAST_SHARES.length); i++) {
      rows = rowsOf(stretches, (long) (LEAST_SHARES[i] * (double) wall()));
    }
    return rows;
  }

  private static List<Row> rowsOf(List<Stretch> stretches, long least) {
    long longest = stretches.stream().mapToLong(Stretch::length).max().orElse(0);
    long alone = Math.max(least, longest / MINOR_PART);
    List<Row> rows = new ArrayList<>();
    for (int from = 0, to = 1; from < stretches.size(); from = to++) {
      while (to < stretches.size()
          && stretches.get(to - 1).length() < alone
          && stretches.get(to).length() < alone
          && stretches.get(to).start() == stretches.get(to - 1).end()) {
        to++;
      }
      Row row = new Row(stretches.subList(from, to));
      if (row.length() >= least) {
        rows.add(row);
      }
    }
    return rows;
  }

  /** Who a row is due to, as in {@code make > gcc > cc1 4242}, in about so many characters. */
  String who(Row row, int room) {
    if (!row.isOfOneThread()) {
      return mixture(row);
    }
    String name = nameOf(row.stretches().getFirst().thread(), room);
    return row.isScattered() ? name + ", " + row.stretches().size() + " times" : name;
  }

  private String nameOf(Life thread, int room) {
    Task task = thread.task();
    String command = thread.process().commandLine();
    if (!command.isEmpty() && thread.process().equals(thread) && processes.size() > 1) {
      return shortened(command, room);
    }
    List<String> names = new ArrayList<>(List.of(task.comm() + " " + task.tid()));
    ProcessNode process = processOf(thread);
    String below = task.comm();
    for (ProcessNode above = process.main.equals(thread) ? process.parent : process;
        above != null && names.size() <= MOST_ANCESTORS;
        above = above.parent) {
      String name = above.main.task().comm();
      if (!name.equals(below)) {
        names.addFirst(name);
      }
      below = name;
    }
    return String.join(" > ", names);
  }

  /** If it is too long, only its files stay: it is mostly they that tell one step from another. */
  static String shortened(String command, int room) {
    List<String> words = new ArrayList<>(List.of(command.split("\\s+", -1)));
    words.set(0, Text.baseName(words.getFirst()));
    if (String.join(" ", words).length() <= room) {
      return String.join(" ", words);
    }
    Set<String> files = new LinkedHashSet<>(List.of(words.getFirst()));
    for (String word : words) {
      String name = Text.baseName(word);
      if (!word.startsWith("-") && !word.startsWith("/tmp/cc") && name.indexOf('.') > 0) {
        files.add(name);
      }
    }
    return String.join(" ", files.size() > 1 ? files : words);
  }

  /** As in {@code 24 processes: 71% cc1, 20% as}. */
  private static String mixture(Row row) {
    Set<Life> threads = new HashSet<>();
    Set<Life> processes = new HashSet<>();
    Map<String, Long> byName = new LinkedHashMap<>();
    for (Stretch stretch : row.stretches()) {
      threads.add(stretch.thread());
      processes.add(stretch.thread().process());
      byName.merge(stretch.thread().task().comm(), stretch.length(), Long::sum);
    }
    List<String> parts =
        byName.entrySet().stream()
            .filter(name -> name.getValue() >= row.length() / 20)
            .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
            .limit(3)
            .map(name -> 100 * name.getValue() / row.length() + "% " + name.getKey())
            .toList();
    String count =
        processes.size() > 1
            ? Figures.count(processes.size()) + " processes"
            : Figures.count(threads.size()) + " threads";
    return count + " in turn" + (parts.isEmpty() ? "" : ": " + String.join(", ", parts));
  }

  /** The share of a row for which its one process neither ran nor lacked a CPU. */
  double waitingShare(Row row) {
    ProcessNode process = processOf(row.stretches().getFirst().thread());
    long busy = 0;
    for (Stretch stretch : row.stretches()) {
      busy += process.busy(stretch.start(), stretch.end());
    }
    return Math.max(0, 1 - (double) busy / (double) row.length());
  }

  /** Whether some of these rows would be better told by a command line. */
  boolean lacksCommandLines(List<Row> rows) {
    return states.threads().stream().allMatch(thread -> thread.commandLine().isEmpty())
        && rows.stream()
            .anyMatch(
                row -> row.isOfOneThread() && row.stretches().getFirst().thread().parent() != null);
  }

  private ProcessNode processOf(Life thread) {
    return Objects.requireNonNull(processes.get(thread.process()));
  }
}
