package dev.unspool.view.report;

import dev.unspool.base.Lazy;
import dev.unspool.profile.CallTree;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import dev.unspool.stack.End;
import dev.unspool.view.report.Report.Flag;

/** A row for the code in which samples fell, and if they count for callers, for those too. */
final class LeafRows implements RowSource {
  private final Plan plan;
  private final Profile profile;
  private final Rows rows;
  private final Lazy<CallGraphs> graphs;

  /** The graphs are those of {@code first}. */
  LeafRows(Plan plan, Rows rows, MetricWeights first) {
    this.plan = plan;
    this.rows = rows;
    profile = plan.profile;
    graphs =
        new Lazy<>(() -> new CallGraphs(first, plan, plan.options.graph(), plan.startsAtCallers));
  }

  @Override
  public void add(int entry, int group, MetricWeights into) {
    var _ = addLeaf(entry, group, into);
  }

  /** Gives the row of the sampled instruction, or {@link Rows#NONE}. */
  int addLeaf(int entry, int group, MetricWeights into) {
    int leaf = plan.sites.sampled(profile.leaf(entry));
    if (leaf == ReportSites.NONE) {
      return Rows.NONE;
    }
    int row = rows.of(group, leaf, 0);
    into.addToTotals(leaf, row, profile.period(entry), profile.samples(entry));
    into.addToLatency(row, entry);
    if (group != LabelGroups.NONE && (row != Rows.NONE || plan.withChildren)) {
      End end = profile.labels(entry).end();
      int top = plan.options.has(Flag.CUTS) && end.isCut() ? plan.sites.rootOf(end) : CallTree.NONE;
      into.add(group, top, plan.withStacks ? profile.stack(entry) : StackTree.EMPTY, row, entry);
    }
    return row;
  }

  @Override
  public CallGraphNode graph(int row) {
    return graphs.get().of(row, rows.group(row));
  }

  @Override
  public String cell(SortKey sortKey, int row) {
    return plan.spelling.cell(sortKey, rows.site(row));
  }

  @Override
  public ReportSite site(SortKey sortKey, int row) {
    return rows.site(row);
  }
}
