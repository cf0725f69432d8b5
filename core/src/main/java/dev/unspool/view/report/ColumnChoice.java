package dev.unspool.view.report;

import dev.unspool.analysis.SampleLabels;
import dev.unspool.perfdata.trace.Tracepoint;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns and the order of rows that {@code --sort} and {@code --fields} ask for. */
public final class ColumnChoice {
  /** Where the latency stands among the columns that a table has unasked. */
  enum LatencyPlace {
    NOWHERE,
    FIRST,
    SECOND
  }

  private static final Set<SortKey> LABELLED =
      EnumSet.of(
          SortKey.TIME,
          SortKey.TRACE,
          SortKey.FIELD,
          SortKey.PARALLELISM,
          SortKey.WAIT_STATE,
          SortKey.WAKER,
          SortKey.WAKER_STACK);

  private final List<Column> keys = new ArrayList<>();
  private final List<Column> fields;
  private final List<Column> extras = new ArrayList<>();
  private final boolean isExact;
  private final boolean startsWithSymbol;

  /**
   * A list that begins with {@code +} adds to the default.
   *
   * @param extras weights to show after the overhead, unless the fields are given in full
   */
  public ColumnChoice(
      @Nullable String sort, @Nullable String fields, List<SortKey> extras, Mode mode) {
    this.fields = parse("--fields", fields);
    for (SortKey extra : extras) {
      this.extras.add(new Column(extra));
    }
    isExact = fields != null && !fields.startsWith("+");
    if (sort == null ? !isExact : sort.startsWith("+")) {
      keys.addAll(parse("--sort", mode.usualKeys));
    }
    keys.addAll(parse("--sort", sort));
    startsWithSymbol =
        mode == Mode.SAMPLES && fields == null && keys.getFirst().key == SortKey.SYMBOL;
  }

  /** Whether the user has named a key that only a branch has. */
  public static boolean namesBranches(@Nullable String sort, @Nullable String fields) {
    List<Column> named = new ArrayList<>(parse("--sort", sort));
    named.addAll(parse("--fields", fields));
    for (Column column : named) {
      if (column.kind == SortKey.Kind.BRANCH) {
        return true;
      }
    }
    return false;
  }

  private static List<Column> parse(String option, @Nullable String list) {
    return list == null
        ? List.of()
        : Column.parse(option, list.startsWith("+") ? list.substring(1) : list);
  }

  /** The labels that samples need beyond their thread: see {@link SampleLabels}. */
  public List<String> labels() {
    Set<String> labels = new LinkedHashSet<>();
    for (Column column : named()) {
      if (LABELLED.contains(column.key)) {
        labels.add(column.label);
      } else if (column.key.isLatency()) {
        labels.add(SampleLabels.PARALLELISM);
      }
    }
    return List.copyOf(labels);
  }

  private List<Column> named() {
    List<Column> named = new ArrayList<>(fields);
    named.addAll(keys);
    return named;
  }

  /** Refuses a word that is no key, and none of the fields of these tracepoints. */
  public void requireFields(Collection<Tracepoint> recorded) {
    for (Column column : named()) {
      boolean isKnown = column.key != SortKey.FIELD;
      Set<String> names = new LinkedHashSet<>();
      for (Tracepoint tracepoint : recorded) {
        isKnown |= tracepoint.fieldNamed(column.label) != null;
        names.addAll(tracepoint.fieldNames());
      }
      if (!isKnown) {
        throw SortKey.unknown(
            keys.contains(column) ? "--sort" : "--fields", column.label, List.copyOf(names));
      }
    }
  }

  /** Whether the user listed every column. */
  boolean isExact() {
    return isExact;
  }

  /** A call graph then leaves out its first function, which perf takes to be the row's. */
  boolean startsWithSymbol() {
    return startsWithSymbol;
  }

  /** From left to right. */
  List<Column> shown(boolean withChildren, LatencyPlace latency) {
    Set<Column> columns = new LinkedHashSet<>();
    if (!isExact) {
      columns.addAll(overheads(withChildren, latency));
      columns.addAll(extras);
    }
    columns.addAll(fields);
    columns.addAll(keys);
    return List.copyOf(columns);
  }

  /** The same columns by their say in the order of the rows. */
  List<Column> order(boolean withChildren, LatencyPlace latency) {
    Set<Column> columns = new LinkedHashSet<>();
    if (!isExact) {
      columns.addAll(overheads(withChildren, latency));
      columns.removeAll(keys); // an overhead among the keys keeps the place that it was given
    }
    columns.addAll(keys);
    columns.addAll(shown(withChildren, latency));
    return List.copyOf(columns);
  }

  /** As in perf, keys that name the overhead or the latency do not bring the other along. */
  private List<Column> overheads(boolean withChildren, LatencyPlace latency) {
    boolean namesLatency = false;
    boolean namesOverhead = false;
    for (Column column : keys) {
      namesLatency |= column.key.isLatency();
      namesOverhead |= column.kind == SortKey.Kind.SHARE && !column.key.isLatency();
    }
    List<Column> columns = new ArrayList<>();
    for (int children = withChildren ? 1 : 0; children >= 0; children--) {
      Column wall = new Column(children == 1 ? SortKey.LATENCY_CHILDREN : SortKey.LATENCY);
      Column cpu = new Column(children == 1 ? SortKey.OVERHEAD_CHILDREN : SortKey.OVERHEAD);
      if (latency == LatencyPlace.FIRST) {
        columns.addAll(List.of(wall, cpu));
      } else if (namesLatency || namesOverhead) {
        columns.add(namesOverhead ? cpu : wall);
      } else {
        columns.addAll(latency == LatencyPlace.SECOND ? List.of(cpu, wall) : List.of(cpu));
      }
    }
    return columns;
  }
}
