package dev.unspool.view.summary;

import dev.unspool.analysis.Wakers;
import dev.unspool.base.Figures;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.CallTree;
import dev.unspool.profile.Costs;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Names;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackHealth;
import dev.unspool.profile.ThreadStates;
import dev.unspool.stack.End;
import dev.unspool.view.Output;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/**
 * Prints the screen: the times and what limits them, the stacks' health, the hottest functions,
 * paths and lines, and the longest waits.
 */
public final class Summary {
  private static final int FUNCTIONS = 8;
  private static final int PATH_LINES = 12;
  private static final int SOURCE_LINES = 5;
  private static final int THREAD_GROUPS = 8;
  private static final int WAIT_SITES = 6;
  private static final int SHARE_WIDTH = 8;
  private static final int TIME_WIDTH = 10;
  private static final int MAX_INDENT = 12;
  private static final int FEW_SAMPLES = 100;
  private static final String CALLS = " > ";
  private static final String ELLIPSIS = "...";

  // The shares of a step from which its waiting is told, and from which nothing else is.
  private static final double MOSTLY_WAITING = 0.5;
  private static final double ONLY_WAITING = 0.9;

  private final Output out;
  private final int width;

  public Summary(Output out, int width) {
    this.out = out;
    this.width = Math.max(60, width);
  }

  public void printTimes(String command, long wallNanos, long cpuNanos, boolean hasWaits) {
    String times =
        ": "
            + Figures.seconds(wallNanos)
            + " wall"
            + (cpuNanos < 0 ? "" : ", " + Figures.seconds(cpuNanos) + " CPU");
    out.put('\n');
    heading(fit(command.replace('\n', ' '), width - times.length()) + times);
    if (cpuNanos >= 0 && cpuNanos < wallNanos / 2 && !hasWaits) {
      out.line("It mostly waited, for a CPU or something else. `run --off-cpu` shows where.");
    } else if (cpuNanos > wallNanos + wallNanos / 5) {
      long tenths = 10 * cpuNanos / Math.max(1, wallNanos);
      out.line("It kept " + tenths / 10 + "." + tenths % 10 + " cores busy on average.");
    }
  }

  /** {@code metric} is one whose samples show where threads ran. */
  public void printWallTime(Aggregate aggregate, Metric metric, Names names) {
    ThreadStates states = ThreadStates.of(aggregate);
    if (states.threads().size() < 2) {
      return;
    }
    WallTime time = new WallTime(states);
    MainActivity activity = new MainActivity(aggregate.profile(), states, names.functions());
    Function<WallTime.Row, List<String>> calls = row -> activity.of(row.stretches(), metric);
    List<WallTime.Row> path = time.longestPath();
    List<WallTime.Row> serial = time.serialStretches();
    String processes = Figures.count(time.processCount()) + " processes";
    printStretches(time, path, "the longest path through " + processes, calls);
    if (time.lacksCommandLines(path)) {
      out.line(styled("2", "`run --command-lines` records their arguments too."));
    }
    String sum = Figures.seconds(time.serialNanos());
    printStretches(
        time, serial, "serial stretches: " + sum + " with at most one thread busy", calls);
    if (!path.isEmpty() || !serial.isEmpty()) {
      out.put('\n');
    }
  }

  private void printStretches(
      WallTime time,
      List<WallTime.Row> rows,
      String title,
      Function<WallTime.Row, List<String>> calls) {
    if (!rows.isEmpty()) {
      out.put('\n');
      heading("    wall     start    length  " + title);
    }
    int used = SHARE_WIDTH + 2 * TIME_WIDTH;
    for (WallTime.Row row : rows) {
      share(row.length(), time.wall());
      out.text(Figures.seconds(row.start() - time.start()), TIME_WIDTH);
      out.text(Figures.seconds(row.length()), TIME_WIDTH);
      String context =
          row.isOfOneThread()
              ? activity(time.waitingShare(row), calls.apply(row), (width - used) / 2 - 4)
              : "";
      printPair(time.who(row, width - used - context.length() - 6), context, used);
    }
  }

  /** The calls are those of the CPU time, so alone they would take the blame for any wait. */
  String activity(double waitingShare, List<String> calls, int room) {
    if (waitingShare <= MOSTLY_WAITING) {
      return lastCalls(calls, room);
    } else if (waitingShare > ONLY_WAITING) {
      return "waiting";
    }
    String text = Math.round(100 * waitingShare) + "% waiting";
    return calls.isEmpty() ? text : text + "; " + lastCalls(calls, room - text.length() - 2);
  }

  /** For a process that hangs. Each share is of the time that the recording lasted. */
  public void printWaitingThreads(Metric waits, Profile profile, Names names, long wallNanos) {
    List<WaitingThreads.Group> groups = new WaitingThreads(profile, names).groups(waits);
    out.put('\n');
    heading("    wall  where each thread waits");
    for (WaitingThreads.Group group : first(THREAD_GROUPS, groups)) {
      StringJoiner threads =
          new StringJoiner(
              ", ", group.threads().size() > 1 ? group.threads().size() + " threads: " : "", "");
      group.threads().forEach(task -> threads.add(task.comm() + " " + task.tid()));
      share(Math.min(group.nanos(), wallNanos), wallNanos);
      printPair(threads.toString(), group.line(), SHARE_WIDTH);
      out.spaces(SHARE_WIDTH + 4).line(path(group.calls(), width - SHARE_WIDTH - 4));
    }
    if (groups.size() > THREAD_GROUPS) {
      out.line(
          groups.size() - THREAD_GROUPS + " more places: `unspool report -s tid` has them all.");
    }
  }

  public void printEvent(Metric metric, Profile profile, StackHealth health, Names names) {
    if (metric.isOffCpu()) {
      printWaits(new WaitSites(profile, metric, names), health.of(metric).frames() > 0);
      return;
    }
    Functions functions = names.functions();
    HotPaths paths = new HotPaths(profile, metric, functions);
    long whole = paths.whole();
    printHealth(metric, health.of(metric));
    int[] rows = profile.rowsOf(metric);
    UnreadRuntime.adviceFor(profile, rows, names).forEach(out::line);
    printFunctions(functions, CallTree.of(profile, rows, functions, function -> function).sum());
    printPaths(paths.lines(PATH_LINES), whole);
    printLines(first(SOURCE_LINES, HotLines.of(profile, rows, names)), whole);
  }

  private void printWaits(WaitSites waits, boolean haveStacks) {
    out.put('\n');
    heading(
        Figures.seconds(waits.whole)
            + " off the CPU in all threads, in "
            + Figures.count(waits.count)
            + " waits");
    out.line(
        Figures.seconds(waits.whole - waits.runnable - waits.unknown)
            + " blocked, "
            + Figures.seconds(waits.runnable)
            + " waiting for a CPU"
            + (waits.unknown == 0 ? "" : ", " + Figures.seconds(waits.unknown) + " unknown"));
    List<WaitSites.Site> sites = new ArrayList<>(first(WAIT_SITES, waits.sites()));
    sites.removeIf(site -> !isWorthALine(site.nanos, waits.whole));
    if (!haveStacks) {
      out.line("Their stacks need ptrace, or kernel.perf_event_paranoid 1 or less.");
    } else if (!sites.isEmpty()) {
      out.put('\n');
      heading("   total  longest waits");
      sites.forEach(site -> printWait(site, waits.whole));
    }
  }

  private void printWait(WaitSites.Site site, long whole) {
    String context = site.line.isEmpty() ? site.program : site.program + ", " + site.line;
    int room = width - SHARE_WIDTH - 6 - Math.min(context.length(), (width - SHARE_WIDTH) / 2);
    share(site.nanos, whole);
    printPair(
        site.calls.isEmpty() ? "[no stack]" : lastCalls(site.calls, room), context, SHARE_WIDTH);
    if (!site.wakers.isEmpty()) {
      WaitSites.Waker waker = site.mainWaker().getKey();
      long nanos = site.mainWaker().getValue();
      String part =
          nanos < site.nanos - site.nanos / 20 ? Figures.percent(nanos, site.nanos) + " " : "";
      String text = part + "woken by " + out.shown(waker.name());
      if (!waker.stack().equals(Wakers.UNKNOWN)) {
        List<String> calls = List.of(waker.stack().split(Wakers.CALLS, -1));
        text += " in " + lastCalls(calls, width - SHARE_WIDTH - 8 - text.length());
      }
      out.spaces(SHARE_WIDTH + 4).line(styled("2", text));
    }
  }

  /** As many of the innermost calls as there is room for, and none from before {@code main}. */
  private String lastCalls(List<String> calls, int room) {
    String text = calls.isEmpty() ? "" : fit(calls.getLast(), room);
    for (int i = calls.size() - 2; i >= Math.max(0, calls.lastIndexOf("main")); i--) {
      String longer = out.shown(calls.get(i)) + CALLS + text;
      if (longer.length() > room) {
        break;
      }
      text = longer;
    }
    return text;
  }

  private void printHealth(Metric metric, StackHealth.Tally tally) {
    long samples = tally.samples();
    out.text(Figures.count(samples) + " samples of ").name(metric.name());
    String separator = "; stacks: ";
    for (End end : End.values()) {
      if (tally.stacks(end) > 0 && metric.hasStacks()) {
        String label = end == End.ROOT ? "whole" : end.label();
        out.text(
            separator
                + Figures.percent(tally.period(end::equals), tally.period(_ -> true))
                + " "
                + label);
        separator = ", ";
      }
    }
    out.put('\n');
    if (samples < FEW_SAMPLES) {
      out.line("That is too few to rely on: run it for longer, or raise the rate.");
    }
  }

  private void printFunctions(Functions functions, Costs costs) {
    long whole = costs.whole().period();
    if (whole > 0) {
      out.put('\n');
      heading("    self   total  hottest functions");
    }
    int[] sorted = costs.bySelf();
    for (int function : Arrays.copyOf(sorted, Math.min(sorted.length, FUNCTIONS))) {
      long self = costs.self(function).period();
      if (self > 0 && isWorthALine(self, whole)) {
        share(self, whole);
        share(costs.total(function).period(), whole);
        String binary =
            functions.hasSymbol(function) ? functions.binaryName(function) : "code without symbols";
        printPair(functions.briefName(function), binary, 2 * SHARE_WIDTH);
      }
    }
  }

  private void printPaths(List<HotPaths.Line> lines, long whole) {
    if (!lines.isEmpty()) {
      out.put('\n');
      heading("   total  hottest call paths");
    }
    for (HotPaths.Line line : lines) {
      int indent = 2 + 2 * Math.min(MAX_INDENT, line.indent());
      share(line.weight(), whole);
      out.spaces(indent).line(path(line.calls(), width - SHARE_WIDTH - indent));
    }
  }

  /** The first call, and as many of the last as there is room for. */
  private String path(List<String> calls, int room) {
    String first = out.shown(calls.getFirst());
    if (calls.size() == 1) {
      return fit(first, room);
    }
    String whole = out.shown(String.join(CALLS, calls));
    if (whole.length() <= room) {
      return whole;
    }
    String head = fit(first, room / 3) + CALLS + (calls.size() > 2 ? ELLIPSIS + CALLS : "");
    String tail = fit(calls.getLast(), room - head.length());
    for (int i = calls.size() - 2; i > 1; i--) {
      String longer = out.shown(calls.get(i)) + CALLS + tail;
      if (head.length() + longer.length() > room) {
        break;
      }
      tail = longer;
    }
    return head + tail;
  }

  private void printLines(List<HotLines.Line> lines, long whole) {
    if (!lines.isEmpty() && isWorthALine(lines.getFirst().weight(), whole)) {
      out.put('\n');
      heading("    self  hottest lines");
    }
    for (HotLines.Line line : lines) {
      if (isWorthALine(line.weight(), whole)) {
        share(line.weight(), whole);
        printPair(line.place(), line.function(), SHARE_WIDTH);
      }
    }
  }

  private void printPair(String name, String context, int used) {
    String aside = context.isEmpty() ? "" : "  (" + fit(context, (width - used) / 2) + ")";
    out.spaces(2).text(fit(name, width - used - 2 - aside.length()));
    out.line(styled("2", aside));
  }

  private void share(long part, long whole) {
    out.text(Figures.percent(part, whole), SHARE_WIDTH);
  }

  private void heading(String text) {
    out.line(styled("1", text));
  }

  private String styled(String code, String text) {
    return out.isTerminal() ? "\033[" + code + "m" + text + "\033[0m" : text;
  }

  private String fit(String name, int room) {
    String shown = out.shown(name);
    int kept = Math.max(1, room - ELLIPSIS.length());
    return shown.length() <= Math.max(room, kept) ? shown : shown.substring(0, kept) + ELLIPSIS;
  }

  private static boolean isWorthALine(long weight, long whole) {
    return weight >= whole / 200;
  }

  static <T> List<T> last(int count, List<T> all) {
    return all.subList(Math.max(0, all.size() - count), all.size());
  }

  private static <T> List<T> first(int count, List<T> all) {
    return all.subList(0, Math.min(count, all.size()));
  }
}
