package dev.unspool.view.report;

import dev.unspool.analysis.SampleLabels;
import dev.unspool.perfdata.trace.Tracepoint;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns and the order of rows that {@code --sort} and {@code --fields} ask for. */
public final class ColumnChoice {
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
    List<String> labels = new ArrayList<>();
    for (Column column : shown(false)) {
      if (column.key == SortKey.TIME
          || column.key == SortKey.TRACE
          || column.key == SortKey.FIELD) {
        labels.add(column.label);
      }
    }
    return labels;
  }

  /** Refuses a word that is no key, and none of the fields of these tracepoints. */
  public void requireFields(Collection<Tracepoint> recorded) {
    for (Column column : shown(false)) {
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
  List<Column> shown(boolean withChildren) {
    Set<Column> columns = new LinkedHashSet<>();
    if (!isExact) {
      columns.addAll(overheads(withChildren));
      columns.addAll(extras);
    }
    columns.addAll(fields);
    columns.addAll(keys);
    return List.copyOf(columns);
  }

  /** The same columns by their say in the order of the rows. */
  List<Column> order(boolean withChildren) {
    Set<Column> columns = new LinkedHashSet<>();
    if (!isExact) {
      columns.addAll(overheads(withChildren));
      columns.removeAll(keys); // an overhead among the keys keeps the place that it was given
    }
    columns.addAll(keys);
    columns.addAll(shown(withChildren));
    return List.copyOf(columns);
  }

  private static List<Column> overheads(boolean withChildren) {
    return withChildren
        ? List.of(new Column(SortKey.OVERHEAD_CHILDREN), new Column(SortKey.OVERHEAD))
        : List.of(new Column(SortKey.OVERHEAD));
  }
}
