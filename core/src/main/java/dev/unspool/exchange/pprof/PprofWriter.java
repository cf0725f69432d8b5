package dev.unspool.exchange.pprof;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.exchange.pprof.Schema.Column;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.BranchCounts;
import dev.unspool.profile.Location;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;
import dev.unspool.symbol.demangle.Demangler;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes the result of a {@link dev.unspool.merge.Merger}. Equal results give equal bytes. */
public final class PprofWriter {
  private static final int CHUNK = 1 << 16;

  private final Aggregate aggregate;
  private final OutputStream out;
  private final ProtobufWriter profile = new ProtobufWriter();
  private final Strings strings = new Strings(profile);
  private final LocationWriter locations;
  private final int columns;
  private final @Nullable Metric forGo;
  private final ProtobufWriter sample = new ProtobufWriter();
  private final ProtobufWriter label = new ProtobufWriter();
  private final LongArrayList path = new LongArrayList();
  private final List<Origin> origins = new ArrayList<>();
  private final LongArrayList values = new LongArrayList();

  private PprofWriter(Aggregate aggregate, Demangler.@Nullable Form form, OutputStream out) {
    this.aggregate = aggregate;
    this.out = out;
    locations = new LocationWriter(profile, strings, aggregate.names(form, true));
    columns = Column.perEvent(!aggregate.branches().isEmpty());
    forGo = aggregate.metrics().stream().filter(PprofWriter::isCpuTime).findFirst().orElse(null);
    values.resize(columns * aggregate.metrics().size() + (forGo == null ? 0 : 1));
  }

  /** {@code form} is that of the names that pprof shows; null to leave them mangled. */
  public static void write(Aggregate merged, Demangler.@Nullable Form form, OutputStream out)
      throws IOException {
    GZIPOutputStream packed = new GZIPOutputStream(out, CHUNK);
    new PprofWriter(merged, form, packed).write();
    packed.finish();
  }

  private static boolean isCpuTime(Metric metric) {
    String name = metric.name();
    return metric.hasStacks()
        && ((metric.isTime() && (name.contains("clock") || name.equals("cpu")))
            || (name.contains("cycles") && !name.contains("stall")));
  }

  private void write() throws IOException {
    writeDescription();
    for (int row = 0; row < aggregate.profile().rowCount(); row++) {
      writeRow(aggregate.profile(), row);
    }
    writeEdges(aggregate.branches().branches, Column.BRANCHES);
    writeEdges(aggregate.branches().ranges, Column.RANGES);
    locations.writeMappings();
    profile.moveTo(out);
  }

  private void writeDescription() {
    profile.number(Schema.COMMENT, strings.of(Schema.MARK + Schema.VERSION));
    if (columns == Column.perEvent(true)) {
      profile.number(Schema.COMMENT, strings.of(Schema.WITH_BRANCHES));
    }
    if (aggregate.lostSamples() > 0) {
      profile.number(Schema.COMMENT, strings.of(Schema.LOST + aggregate.lostSamples()));
    }
    ProtobufWriter type = new ProtobufWriter();
    for (Metric metric : aggregate.metrics()) {
      for (Column column : Arrays.copyOf(Column.values(), columns)) {
        type.number(Schema.TYPE_NAME, strings.of(metric.name() + column.suffix));
        type.number(
            Schema.TYPE_UNIT, strings.of(column == Column.WEIGHT ? metric.unit() : Metric.COUNT));
        profile.message(Schema.SAMPLE_TYPE, type);
      }
      if (metric.index() == 0) {
        profile.number(Schema.DEFAULT_TYPE, strings.of(metric.name()));
        // pprof compares this before it merges two profiles, and cannot do without it.
        type.number(Schema.TYPE_NAME, strings.of(metric.name()));
        profile.message(
            Schema.PERIOD_TYPE, type.number(Schema.TYPE_UNIT, strings.of(metric.unit())));
      }
    }
    if (forGo != null) {
      type.number(Schema.TYPE_NAME, strings.of(Schema.FOR_GO));
      profile.message(Schema.SAMPLE_TYPE, type.number(Schema.TYPE_UNIT, strings.of(Metric.COUNT)));
    }
  }

  private void writeRow(Profile rows, int row) throws IOException {
    Profile.Labels labels = rows.labels(row);
    StackTree stacks = rows.stacks();
    int stack = rows.stack(row);
    if (stack == StackTree.EMPTY || stacks.frame(stack) != rows.leaf(row)) {
      addFrame(rows.leaf(row));
      text(Schema.LEAF, "apart");
    }
    for (; stack != StackTree.EMPTY; stack = stacks.caller(stack)) {
      addFrame(stacks.frame(stack));
    }
    text(Schema.HOST, labels.task().host());
    if (!labels.task().comm().equals(Location.UNKNOWN)) {
      label(Schema.COMM, labels.task().comm());
    }
    id(Schema.PID, labels.task().pid());
    id(Schema.TID, labels.task().tid());
    text(Schema.END, labels.end() == End.CHAIN_END ? "" : labels.end().label());
    text(Schema.ORIGINS, Origins.spell(origins));
    text(Schema.UNWOUND, labels.unwound() ? "yes" : "");
    set(labels.metric().index(), Column.SAMPLES, rows.samples(row));
    set(labels.metric().index(), Column.WEIGHT, rows.period(row));
    if (labels.metric().equals(forGo)) {
      values.set(values.size() - 1, rows.samples(row));
    }
    finishSample();
  }

  /** To pprof, the earlier end calls the later. */
  private void writeEdges(BranchCounts.Rows rows, Column column) throws IOException {
    StackTree contexts = aggregate.branches().contexts;
    for (int row = 0; row < rows.size(); row++) {
      set(rows.metric(row), column, rows.count(row));
      set(rows.metric(row), Column.MISPREDICTS, rows.mispredicted(row));
      set(rows.metric(row), Column.EDGE_WEIGHT, rows.weight(row));
      addFrame(rows.to(row));
      addFrame(rows.from(row));
      for (int stack = rows.callers(row);
          stack != StackTree.EMPTY;
          stack = contexts.caller(stack)) {
        addFrame(contexts.frame(stack));
      }
      finishSample();
    }
  }

  private void addFrame(int frame) {
    path.add(locations.idOf(frame));
    origins.add(aggregate.frames().origin(frame));
  }

  private void set(int metric, Column column, long value) {
    values.set(metric * columns + column.ordinal(), value);
  }

  private void text(String key, String value) {
    if (!value.isEmpty()) {
      label(key, value);
    }
  }

  private void label(String key, String value) {
    label.number(Schema.LABEL_KEY, strings.of(key)).number(Schema.LABEL_TEXT, strings.of(value));
    sample.message(Schema.SAMPLE_LABEL, label);
  }

  private void id(String key, int id) {
    if (id >= 0) {
      sample.message(
          Schema.SAMPLE_LABEL,
          label.number(Schema.LABEL_KEY, strings.of(key)).number(Schema.LABEL_NUMBER, id));
    }
  }

  private void finishSample() throws IOException {
    profile.message(
        Schema.SAMPLE,
        sample.numbers(Schema.SAMPLE_LOCATION, path).numbers(Schema.SAMPLE_VALUE, values));
    path.clear();
    origins.clear();
    Arrays.fill(values.buffer, 0);
    if (profile.size() >= CHUNK) {
      profile.moveTo(out);
    }
  }
}
