package dev.unspool.view.report;

import dev.unspool.analysis.BranchLog;
import dev.unspool.perfdata.EventGroup;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Names;
import dev.unspool.profile.Profile;
import dev.unspool.view.Output;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Prints a table for each event or group of events. */
public final class Report {
  public enum Flag {
    /** Count a sample for its callers too, if the recording has stacks. */
    CHILDREN,
    /** Put each cut stack under a root that names the reason. */
    CUTS,
    /** Drop the samples and frames that have no symbol, from the total too. */
    HIDE_UNRESOLVED,
    /** Shares are of what the {@link RowFilter} leaves. */
    RELATIVE,
    COLOUR,
    /** Print no comments and headings. */
    QUIET,
    /** Source files with their folders. */
    FULL_PATHS,
    /** Each key within the one before it. */
    HIERARCHY
  }

  /**
   * What a report shows, and how.
   *
   * @param percentLimit the least share of a row that is printed
   * @param timeSlices what the samples were limited to, to be named beside their number
   */
  public record Options(
      Mode mode,
      EventChoice events,
      ColumnChoice columns,
      GraphStyle graph,
      RowFilter filter,
      Latency latency,
      Layout layout,
      Set<Flag> flags,
      double percentLimit,
      @Nullable String timeSlices) {
    public boolean has(Flag flag) {
      return flags.contains(flag);
    }

    /** False where nothing that is printed depends on the stacks, which then need not be made. */
    public boolean needsStacks() {
      return mode != Mode.BRANCHES && (countsChildren() || graph.isDrawn());
    }

    /** In a hierarchy, parts must add up to their whole. */
    public boolean countsChildren() {
      return has(Flag.CHILDREN) && !has(Flag.HIERARCHY);
    }

    public Options with(RowFilter other) {
      return new Options(
          mode, events, columns, graph, other, latency, layout, flags, percentLimit, timeSlices);
    }

    public Options withoutGraphs() {
      GraphStyle none = new GraphStyle();
      none.apply("none");
      return new Options(
          mode, events, columns, none, filter, latency, layout, flags, percentLimit, timeSlices);
    }

    public Options withLimit(double percent) {
      return new Options(
          mode, events, columns, graph, filter, latency, layout, flags, percent, timeSlices);
    }

    public Options toggled(Flag flag) {
      Set<Flag> others = new HashSet<>(flags);
      if (!others.remove(flag)) {
        others.add(flag);
      }
      return new Options(
          mode, events, columns, graph, filter, latency, layout, others, percentLimit, timeSlices);
    }
  }

  private final List<Subject> subjects;
  private final Profile profile;
  private final BranchLog log;
  private final Options options;
  private final long lostSamples;

  /** {@code log} has the samples in the modes about branches, and is empty in the other. */
  public Report(Aggregate aggregate, List<EventGroup> groups, BranchLog log, Options options) {
    this.log = log;
    subjects = Subject.of(aggregate.metrics(), groups, options.events());
    profile = options.mode() == Mode.SAMPLES ? aggregate.profile() : log.profile();
    lostSamples = aggregate.lostSamples();
    this.options = options;
  }

  public void print(Output out, Names names) {
    Plan plan = new Plan(profile, names, options, hasStacks(subjects));
    boolean isQuiet = options.has(Flag.QUIET);
    if (!isQuiet) {
      for (Column column : plan.elided) {
        String value = options.filter().choicesFor(column.key).iterator().next();
        out.text("# ").text(column.label).text(": ").name(value).put('\n');
      }
      out.text("#\n# Total Lost Samples: ").unsigned(lostSamples, 0).text("\n#\n");
    }

    for (Subject subject : subjects) {
      if (subjects.size() > 1 && !hasSamples(subject)) {
        continue;
      }
      ReportTable table = new ReportTable(plan, subject, log);
      if (!isQuiet) {
        printTotals(out, subject, table);
      }
      if (plan.isHierarchy()) {
        new HierarchyPrinter(out, table, plan).print();
      } else {
        new TablePrinter(out, table, plan).print();
      }
      out.text("\n\n");
    }
  }

  /** The tables that {@link #histogram} can give. Only a lone one may have no samples. */
  public List<String> titles() {
    return tables().stream().map(Subject::title).toList();
  }

  /** One of the tables, to be explored. {@code isInverted} turns its graphs the other way. */
  public Histogram histogram(int index, Names names, boolean isInverted) {
    Plan plan = new Plan(profile, names, options, hasStacks(subjects));
    Subject subject = tables().get(index);
    return new Histogram(
        plan, subject, new ReportTable(plan, subject, log), plan.startsAtCallers != isInverted);
  }

  private List<Subject> tables() {
    List<Subject> tables = subjects.stream().filter(this::hasSamples).toList();
    return !tables.isEmpty()
        ? tables
        : List.of(subjects.isEmpty() ? Subject.NOTHING : subjects.getFirst());
  }

  private void printTotals(Output out, Subject subject, ReportTable table) {
    long count = 0;
    long period = 0;
    for (MetricWeights tally : table.tallies()) {
      count += tally.totalCount;
      period += tally.totalPeriod;
    }
    int unit = 0;
    for (; count > 1000 && unit < 3; unit++) {
      count /= 1000;
    }
    out.text("# Samples: ").unsigned(count, 0).put(" KMG".charAt(unit));
    out.text(" of ").name(subject.title());
    if (options.timeSlices() != null) {
      out.text(" (time slices: ").name(options.timeSlices()).put(')');
    }
    out.text("\n# Event count (approx.): ").unsigned(period, 0).text("\n#\n");
  }

  private boolean hasSamples(Subject subject) {
    for (Metric metric : subject.metrics()) {
      for (int row : profile.rowsOf(metric)) {
        if (options.mode() != Mode.BRANCHES || log.hasBranches(row)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean hasStacks(List<Subject> subjects) {
    for (Subject subject : subjects) {
      for (Metric metric : subject.metrics()) {
        if (metric.hasStacks()) {
          return true;
        }
      }
    }
    return false;
  }
}
