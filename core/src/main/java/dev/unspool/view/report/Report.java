package dev.unspool.view.report;

import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.SampleType;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.BranchLog;
import dev.unspool.profile.Names;
import dev.unspool.profile.Profile;
import dev.unspool.view.Output;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints a table for each event or group of events. */
public final class Report {
  /**
   * What a report shows, and how.
   *
   * @param withChildren count a sample for its callers too, if the recording has stacks
   * @param showsCuts put each cut stack under a root that names the reason
   * @param percentLimit the least share of a row that is printed
   * @param timeSlices what the samples were limited to, to be named beside their number
   */
  public record Options(
      Mode mode,
      EventChoice events,
      ColumnChoice columns,
      GraphStyle graph,
      RowFilter filter,
      Layout layout,
      boolean withChildren,
      boolean showsCuts,
      double percentLimit,
      @Nullable String timeSlices) {
    /** False where nothing that is printed depends on the stacks, which then need not be made. */
    public boolean needsStacks() {
      return mode != Mode.BRANCHES && (withChildren || graph.isDrawn());
    }
  }

  private final Header header;
  private final Profile profile;
  private final BranchLog log;
  private final Options options;
  private final long lostSamples;

  /** {@code log} has the samples in the modes about branches, and is empty in the other. */
  public Report(Aggregate aggregate, BranchLog log, Options options) {
    this.log = log;
    header = aggregate.header();
    profile = options.mode() == Mode.SAMPLES ? aggregate.profile() : log.profile();
    lostSamples = aggregate.lostSamples();
    this.options = options;
  }

  public void print(Output out, Names names) {
    List<Subject> subjects = Subject.of(header, options.events());
    Plan plan = new Plan(profile, log, names, options, hasStacks(subjects));
    boolean isQuiet = options.layout().isQuiet();
    if (!isQuiet) {
      for (Column column : plan.elided) {
        String value = options.filter().choicesFor(column).iterator().next();
        out.text("# ").text(column.label()).text(": ").name(value).put('\n');
      }
      out.text("#\n# Total Lost Samples: ").unsigned(lostSamples, 0).text("\n#\n");
    }

    for (Subject subject : subjects) {
      if (subjects.size() > 1 && !hasSamples(subject)) {
        continue;
      }
      ReportTable table = new ReportTable(profile, plan, subject);
      if (!isQuiet) {
        printTotals(out, subject, table);
      }
      new TablePrinter(out, table, plan).print();
      out.text("\n\n");
    }
  }

  private void printTotals(Output out, Subject subject, ReportTable table) {
    long count = 0;
    long period = 0;
    for (EventWeights tally : table.tallies()) {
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
    for (Event event : subject.events()) {
      boolean hasRows = options.mode() != Mode.BRANCHES || event.has(SampleType.BRANCH_STACK);
      if (hasRows && profile.rowsOf(event).length > 0) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasStacks(List<Subject> subjects) {
    for (Subject subject : subjects) {
      for (Event event : subject.events()) {
        if (event.hasStacks()) {
          return true;
        }
      }
    }
    return false;
  }
}
