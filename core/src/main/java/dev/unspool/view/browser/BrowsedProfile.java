package dev.unspool.view.browser;

import dev.unspool.analysis.BranchLog;
import dev.unspool.perfdata.EventGroup;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Names;
import dev.unspool.view.Output;
import dev.unspool.view.annotate.Sources;
import dev.unspool.view.report.Report;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * All that the browser shows of a profile at one moment.
 *
 * @param log see {@link Report#Report}
 * @param notes what is wrong with the input, and which files have been missed so far
 * @param header describes the recording, or fails
 */
public record BrowsedProfile(
    Aggregate aggregate,
    Names names,
    List<EventGroup> groups,
    BranchLog log,
    Sources sources,
    Supplier<List<String>> notes,
    Consumer<Output> header) {
  public Report report(Report.Options options) {
    return new Report(aggregate, groups, log, options);
  }
}
