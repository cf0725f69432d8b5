package dev.unspool.view.report;

import dev.unspool.profile.Names;
import dev.unspool.profile.Profile;
import dev.unspool.view.report.ColumnChoice.LatencyPlace;
import dev.unspool.view.report.Report.Flag;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** What the options come to for one profile. All of its tables share this. */
final class Plan {
  final Report.Options options;
  final Profile profile;
  final boolean withChildren;

  /** Whether anything that is printed depends on the call stacks. */
  final boolean withStacks;

  final boolean withGraphs;
  final boolean withLatency;
  final boolean startsAtCallers;
  final List<Column> order;
  final Spelling spelling;
  final ReportSites sites;
  final LabelGroups threads;

  /** The columns that are printed. */
  final List<Column> shown = new ArrayList<>();

  /** The same, apart: those that are added up, and those that tell the rows apart. */
  final List<Column> weights = new ArrayList<>();

  final List<Column> keys = new ArrayList<>();

  /** Those that a filter leaves just one value, which is then said once. */
  final List<Column> elided = new ArrayList<>();

  Plan(Profile profile, Names names, Report.Options options, boolean hasStacks) {
    this.options = options;
    this.profile = profile;
    boolean drawsStacks = hasStacks && options.mode() == Mode.SAMPLES;
    withChildren = drawsStacks && options.countsChildren();
    withStacks = drawsStacks && options.needsStacks();
    withGraphs =
        (drawsStacks || options.mode() == Mode.BRANCH_HISTORY) && options.graph().isDrawn();
    startsAtCallers = options.graph().startsAtCallers(withChildren);
    LatencyPlace latency = latencyPlace(profile, options);
    order = options.columns().order(withChildren, latency);
    withLatency =
        order.contains(new Column(SortKey.LATENCY))
            || order.contains(new Column(SortKey.LATENCY_CHILDREN));
    spelling = new Spelling(names, options.graph().key, options.has(Flag.FULL_PATHS));
    sites = new ReportSites(names, spelling, order, options);

    threads = new LabelGroups(profile, order, options.filter().tasks(), options.latency());
    List<Column> columns = options.columns().shown(withChildren, latency);
    boolean keepsKey = false;
    for (Column column : columns) {
      boolean isSettled = options.filter().choicesFor(column.key).size() == 1;
      (isSettled ? elided : shown).add(column);
      keepsKey |= !isSettled && !column.isWeight();
    }
    if (!keepsKey) {
      shown.clear();
      shown.addAll(columns);
    }
    for (Column column : shown) {
      (column.isWeight() ? weights : keys).add(column);
    }
  }

  private static LatencyPlace latencyPlace(Profile profile, Report.Options options) {
    if (options.latency().isFirst()) {
      return LatencyPlace.FIRST;
    }
    boolean isTelling = options.mode() == Mode.SAMPLES && Latency.isTelling(profile);
    return isTelling ? LatencyPlace.SECOND : LatencyPlace.NOWHERE;
  }

  boolean isHierarchy() {
    return options.has(Flag.HIERARCHY) && !keys.isEmpty();
  }

  String keyHeadings() {
    StringJoiner headings = new StringJoiner(" / ");
    for (Column column : keys) {
      headings.add(column.heading.strip());
    }
    return headings.toString();
  }

  String heading(Column column) {
    boolean isSelf = column.key == SortKey.OVERHEAD && withChildren && !options.columns().isExact();
    return isSelf ? "Self" : column.heading;
  }
}
