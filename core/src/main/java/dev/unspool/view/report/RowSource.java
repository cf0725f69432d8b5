package dev.unspool.view.report;

/** What a {@link Mode} makes the rows of one table from, and their graphs. */
interface RowSource {
  /** Counts a row of the profile, whose labels are in this of the {@link LabelGroups}. */
  void add(int entry, int group, MetricWeights into);

  /** The root of a row's graph, which stands for no call. */
  CallGraphNode graph(int row);

  /** A row's text in a column that does not describe a thread. */
  String cell(SortKey sortKey, int row);

  /** The place in the code that such a column describes. */
  ReportSite site(SortKey sortKey, int row);
}
