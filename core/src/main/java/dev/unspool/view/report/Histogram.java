package dev.unspool.view.report;

import dev.unspool.base.Lazy;
import dev.unspool.elf.Binary;
import dev.unspool.process.Task;
import dev.unspool.profile.Metric;
import dev.unspool.view.report.HistogramEntry.Cell;
import dev.unspool.view.report.HistogramEntry.Figure;
import dev.unspool.view.report.HistogramEntry.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.ToLongBiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table of a {@link Report} as a tree of entries, which are made as they are asked for. */
public final class Histogram {
  /** A weight's heading stands over one figure for each event. */
  public record Heading(String text, int figures, boolean isShare) {}

  private static final Lazy<List<HistogramEntry>> NO_CHILDREN = new Lazy<>(List::of);

  private final Plan plan;
  private final Subject subject;
  private final ReportTable table;
  private final MetricWeights first;
  private final boolean showsCallees;
  private final Lazy<CallGraphs> graphs;

  Histogram(Plan plan, Subject subject, ReportTable table, boolean startsAtCallers) {
    this.plan = plan;
    this.subject = subject;
    this.table = table;
    first = table.tallies().getFirst();
    showsCallees = startsAtCallers && plan.withChildren;
    GraphStyle all = new GraphStyle();
    all.setThreshold(plan.options.percentLimit());
    graphs = new Lazy<>(() -> new CallGraphs(first, plan, all, showsCallees));
  }

  public String title() {
    return subject.title();
  }

  /** Those of the first figure and of the graphs. */
  public List<Metric> metrics() {
    return subject.parts().getFirst();
  }

  public long samples() {
    return table.tallies().stream().mapToLong(tally -> tally.totalCount).sum();
  }

  public boolean countsChildren() {
    return plan.withChildren;
  }

  /** Whether a row opens into what it calls, and not into its callers. */
  public boolean showsCallees() {
    return showsCallees;
  }

  public List<Heading> weightHeadings() {
    return plan.weights.stream()
        .map(
            column ->
                new Heading(
                    plan.heading(column),
                    table.tallies().size(),
                    column.kind == SortKey.Kind.SHARE))
        .toList();
  }

  /** One for each text of an entry at the top. */
  public List<String> keyHeadings() {
    return plan.isHierarchy()
        ? List.of(plan.keyHeadings())
        : plan.keys.stream().map(column -> column.heading.strip()).toList();
  }

  public List<HistogramEntry> entries() {
    return plan.isHierarchy()
        ? ofGroups(RowGroup.of(table, plan))
        : RowOrder.of(table, plan).stream().map(this::ofRow).toList();
  }

  private HistogramEntry ofRow(int row) {
    return entry(
        Kind.ROW,
        row,
        plan.keys,
        plan.keys,
        figures((tally, key) -> tally.weight(key, row)),
        graphOf(row));
  }

  private List<HistogramEntry> ofGroups(List<RowGroup> groups) {
    List<HistogramEntry> entries = new ArrayList<>();
    for (RowGroup group : groups) {
      int row = group.rows.getFirst();
      entries.add(
          entry(
              Kind.GROUP,
              row,
              plan.keys.subList(0, group.level + 1),
              List.of(group.column()),
              figures(group::weight),
              group.isRow() ? graphOf(row) : new Lazy<>(() -> ofGroups(group.parts()))));
    }
    return entries;
  }

  private List<Figure> figures(ToLongBiFunction<MetricWeights, SortKey> weights) {
    List<Figure> figures = new ArrayList<>();
    for (Column column : plan.weights) {
      for (MetricWeights tally : table.tallies()) {
        long whole = column.kind == SortKey.Kind.SHARE ? tally.total(column.key) : Figure.COUNT;
        figures.add(new Figure(weights.applyAsLong(tally, column.key), whole));
      }
    }
    return figures;
  }

  /** The entry stands for all rows that agree with this one in the {@code settled} columns. */
  private HistogramEntry entry(
      Kind kind,
      int row,
      List<Column> settled,
      List<Column> shown,
      List<Figure> figures,
      Lazy<List<HistogramEntry>> children) {
    List<Cell> texts = new ArrayList<>();
    for (Column column : shown) {
      String text = table.cells(column)[row].strip();
      texts.add(
          new Cell(
              text,
              column.isSymbol()
                  ? room -> plan.spelling.symbol(table.source.site(column.key, row), room)
                  : _ -> text));
    }
    Binary binary = null;
    int function = HistogramEntry.NO_FUNCTION;
    for (Column column : settled.reversed()) {
      boolean namesFunction =
          column.isSymbol() || column.key == SortKey.SYMOFF || column.key == SortKey.SRCLINE;
      if (namesFunction || column.key == SortKey.DSO) {
        ReportSite site = table.source.site(column.key, row);
        binary = site.frame() == ReportSite.NO_FRAME ? null : site.binary();
        function = namesFunction ? site.function() : function;
      }
    }
    return new HistogramEntry(
        kind, figures, texts, threadsOf(row, settled), binary, function, false, children);
  }

  private HistogramEntry.@Nullable Threads threadsOf(int row, List<Column> columns) {
    Task task = table.task(row);
    RowFilter.Tasks all = plan.options.filter().tasks();
    Set<SortKey> keys = columns.stream().map(column -> column.key).collect(Collectors.toSet());
    BitSet id = new BitSet();
    if (task.tid() >= 0 && (keys.contains(SortKey.PID) || keys.contains(SortKey.TID))) {
      id.set(task.tid());
      return new HistogramEntry.Threads(
          task.tid() + ":" + task.comm(), new RowFilter.Tasks(all.comms(), all.pids(), id));
    } else if (task.pid() >= 0 && keys.contains(SortKey.TGID)) {
      id.set(task.pid());
      return new HistogramEntry.Threads(
          task.pid() + ":" + task.comm(), new RowFilter.Tasks(all.comms(), id, all.tids()));
    }
    return keys.contains(SortKey.COMM)
        ? new HistogramEntry.Threads(
            task.comm(), new RowFilter.Tasks(Set.of(task.comm()), all.pids(), all.tids()))
        : null;
  }

  private Lazy<List<HistogramEntry>> graphOf(int row) {
    return !plan.withGraphs ? NO_CHILDREN : new Lazy<>(() -> callsOf(row));
  }

  /** The row's own function is not repeated below it. */
  private List<HistogramEntry> callsOf(int row) {
    if (plan.options.mode() != Mode.SAMPLES) {
      return ofCalls(table.source.graph(row));
    }
    boolean isNamed = plan.order.contains(new Column(SortKey.SYMBOL));
    CallGraphNode root = graphs.get().start(row, isNamed);
    boolean startsWithIt =
        root.children.size() == 1
            && plan.sites.ofCall(root.children.getFirst().call).function()
                == table.source.site(SortKey.SYMBOL, row).function();
    return ofCalls(isNamed && startsWithIt ? root.children.getFirst() : root);
  }

  private List<HistogramEntry> ofCalls(CallGraphNode parent) {
    if (plan.options.mode() == Mode.SAMPLES) {
      graphs.get().grow(parent);
    }
    List<HistogramEntry> entries = new ArrayList<>();
    for (CallGraphNode call : parent.children) {
      ReportSite site = plan.sites.ofCall(call.call);
      IntFunction<String> name =
          room -> plan.spelling.call(site, room - call.note.length()) + call.note;
      entries.add(
          new HistogramEntry(
              Kind.CALL,
              List.of(new Figure(call.period, first.totalPeriod)),
              List.of(new Cell(name.apply(Spelling.ANY_LENGTH), name)),
              null,
              site.frame() == ReportSite.NO_FRAME ? null : site.binary(),
              site.function(),
              parent.runsOn(),
              new Lazy<>(() -> ofCalls(call))));
    }
    return entries;
  }
}
