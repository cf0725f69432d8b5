package dev.unspool.view.report;

import dev.unspool.perfdata.Event;
import dev.unspool.profile.BranchLog;
import dev.unspool.profile.CallTree;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import dev.unspool.stack.End;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rows of one {@link Subject}, with their weights and call graphs. */
final class ReportTable {
  private final Profile profile;
  private final Plan plan;
  private final Rows rows;
  private final List<EventWeights> tallies = new ArrayList<>();
  private final Map<Column, String[]> cells = new HashMap<>();
  private final CallGraphs graphs;
  private final HistoryGraphs histories;

  ReportTable(Profile profile, Plan plan, Subject subject) {
    this.profile = profile;
    this.plan = plan;
    rows = new Rows(plan.sites);
    histories = new HistoryGraphs(plan.log, plan);
    for (List<Event> part : subject.parts()) {
      EventWeights tally = new EventWeights(new CallTree(profile, plan.sites::of, this::rowOfCall));
      tallies.add(tally);
      for (Event event : part) {
        for (int entry : profile.rowsOf(event)) {
          add(tally, entry);
        }
      }
    }
    graphs = new CallGraphs(tallies.getFirst(), plan);
  }

  private int rowOfCall(int group, int site) {
    return plan.withChildren ? rows.of(group, site) : Rows.NONE;
  }

  private void add(EventWeights tally, int entry) {
    int group = plan.threads.groupOf(profile.labelsNumber(entry));
    if (plan.options.mode() == Mode.BRANCHES) {
      addBranches(tally, entry, group);
      return;
    }
    int leaf = plan.sites.sampled(profile.leaf(entry));
    if (leaf == ReportSites.NONE) {
      return;
    }
    int row = group == LabelGroups.NONE ? Rows.NONE : rows.of(group, leaf);
    addTotals(tally, leaf, row, profile.period(entry), profile.samples(entry));
    if (group != LabelGroups.NONE && (row != Rows.NONE || plan.withChildren)) {
      End end = profile.labels(entry).end();
      int top = plan.options.showsCuts() && end.isCut() ? plan.sites.rootOf(end) : CallTree.NONE;
      tally.tree.add(
          group, top, plan.needsStacks() ? profile.stack(entry) : StackTree.EMPTY, row, entry);
    }
    if (plan.options.mode() == Mode.BRANCH_HISTORY && row != Rows.NONE && tallies.size() == 1) {
      histories.add(row, entry);
    }
  }

  /** As in perf, the columns of code describe a branch's target. */
  private void addBranches(EventWeights tally, int entry, int group) {
    BranchLog log = plan.log;
    for (int at = log.firstSample(entry); at != BranchLog.NONE; at = log.nextSample(at)) {
      for (int i = 0, length = log.length(at); i < length; i++) {
        int branch = log.branch(at, i);
        int key = plan.branches.of(branch);
        int target = plan.sites.sampled(log.to(branch));
        if (key != BranchKeys.HIDDEN && target != ReportSites.NONE) {
          int row = group == LabelGroups.NONE ? Rows.NONE : rows.of(group, target, key, branch);
          addTotals(tally, target, row, 1, 1);
          if (row != Rows.NONE) {
            tally.tree.count(group, row);
          }
        }
      }
    }
  }

  private void addTotals(EventWeights tally, int leaf, int row, long period, long count) {
    if (row != Rows.NONE || !plan.options.filter().isRelative()) {
      tally.totalPeriod += period;
      tally.totalCount += count;
    }
    if (row != Rows.NONE && plan.sites.get(leaf).isKernel()) {
      tally.addKernel(row, period);
    }
  }

  int size() {
    return rows.size();
  }

  /** One for each part of the subject. */
  List<EventWeights> tallies() {
    return tallies;
  }

  /** What a column of code, or of a branch's end, describes. */
  ReportSite site(Column column, int row) {
    boolean isOfBranch = column.kind == Column.Kind.BRANCH;
    return isOfBranch ? plan.branches.end(column, rows.branch(row)) : rows.site(row);
  }

  /** Each row's text in a column that is no weight. */
  String[] cells(Column column) {
    String[] texts = cells.get(column);
    if (texts == null) {
      texts = new String[size()];
      for (int row = 0; row < texts.length; row++) {
        texts[row] =
            switch (column.kind) {
              case THREAD -> plan.threads.cell(column, rows.group(row));
              case BRANCH -> plan.branches.cell(column, rows.branch(row));
              default -> plan.spelling.cell(column, rows.site(row));
            };
      }
      cells.put(column, texts);
    }
    return texts;
  }

  /** What the row's graph adds up to: its weight in the first part, with callees if they count. */
  long weight(int row) {
    return tallies.getFirst().costs().total(row).period();
  }

  int[] longestPaths() {
    return graphs.longestPaths(size());
  }

  CallGraphNode graph(int row) {
    long total = tallies.getFirst().totalPeriod;
    return plan.options.mode() == Mode.BRANCH_HISTORY
        ? histories.of(row, weight(row), total)
        : graphs.of(row, rows.group(row), total);
  }
}
