package dev.unspool.view.report;

import dev.unspool.perfdata.Event;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import dev.unspool.unwind.End;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rows of one {@link Subject}, with their weights and call graphs. */
final class Table {
  private final Profile profile;
  private final Plan plan;
  private final Rows rows;
  private final List<Tally> tallies = new ArrayList<>();
  private final Map<Column, String[]> cells = new HashMap<>();
  private final Occurrences occurrences;
  private final CallGraphs graphs;

  /** {@code entries} lists, for each event, its rows of the profile. */
  Table(Profile profile, Plan plan, Subject subject, int[][] entries) {
    this.profile = profile;
    this.plan = plan;
    rows = new Rows(plan.sites);
    for (List<Event> part : subject.parts()) {
      Tally tally = new Tally(new CallTree(profile.stacks(), plan.sites, rows, plan.withChildren));
      tallies.add(tally);
      for (Event event : part) {
        for (int entry : entries[event.index()]) {
          add(tally, entry);
        }
      }
    }
    for (Tally follower : tallies.subList(1, tallies.size())) {
      follower.finish(rows.size(), plan.startsAtCallers);
    }
    Tally leader = tallies.getFirst();
    occurrences = leader.finish(rows.size(), plan.startsAtCallers);
    graphs =
        new CallGraphs(
            leader.tree,
            occurrences,
            plan.sites.callCount(),
            plan.options.graph(),
            plan.startsAtCallers);
  }

  private void add(Tally tally, int entry) {
    int leaf = plan.sites.sampled(profile.leaf(entry));
    if (leaf == Sites.NONE) {
      return;
    }
    int group = plan.threads.groupOf(profile.labelsNumber(entry));
    int row = group == Threads.NONE ? Rows.NONE : rows.of(group, leaf);
    long period = profile.period(entry);
    long count = profile.samples(entry);
    if (row != Rows.NONE || !plan.options.filter().isRelative()) {
      tally.totalPeriod += period;
      tally.totalCount += count;
    }
    if (row != Rows.NONE) {
      tally.addSelf(row, period, count, plan.sites.get(leaf).isKernel());
    }
    if (group != Threads.NONE && (row != Rows.NONE || plan.withChildren)) {
      End end = profile.labels(entry).end();
      int top = plan.options.showsCuts() && end.isCut() ? plan.sites.rootOf(end) : Sites.NONE;
      int stack = plan.needsStacks() ? profile.stack(entry) : StackTree.EMPTY;
      tally.tree.add(group, top, stack, row, period, count);
    }
  }

  int size() {
    return rows.size();
  }

  /** One for each part of the subject. */
  List<Tally> tallies() {
    return tallies;
  }

  Site site(int row) {
    return rows.site(row);
  }

  /** Each row's text in a column that is no weight. */
  String[] cells(Column column) {
    String[] texts = cells.get(column);
    if (texts == null) {
      texts = new String[size()];
      for (int row = 0; row < texts.length; row++) {
        texts[row] =
            column.kind == Column.Kind.THREAD
                ? plan.threads.cell(column, rows.group(row))
                : plan.spelling.cell(column, rows.site(row));
      }
      cells.put(column, texts);
    }
    return texts;
  }

  /** What the row's graph adds up to: its weight in the first part, with callees if they count. */
  long weight(int row) {
    return occurrences.total(row);
  }

  int longestPath(int row) {
    return occurrences.longestPath(row);
  }

  Branch graph(int row) {
    return graphs.of(row, rows.group(row), tallies.getFirst().totalPeriod);
  }
}
