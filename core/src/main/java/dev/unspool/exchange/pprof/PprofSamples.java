package dev.unspool.exchange.pprof;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Malformed;
import dev.unspool.exchange.pprof.Schema.Column;
import dev.unspool.process.Task;
import dev.unspool.profile.AggregateBuilder;
import dev.unspool.profile.BranchCounts;
import dev.unspool.profile.Location;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Adds a profile's samples to a builder. */
final class PprofSamples {
  private final PprofIndex index;
  private final AggregateBuilder builder;
  private final LocationReader locations;
  private final int valueCount;
  private final List<SampleValues> measures;
  private final List<Metric> metrics = new ArrayList<>();

  // By an event's index.
  private final long[] totalSamples;
  private final long[] totalWeights;

  // The sample that was parsed last.
  private final LongArrayList path = new LongArrayList();
  private final LongArrayList values = new LongArrayList();
  private Labels labels = new Labels();

  private static final class Labels {
    String host = "";
    String comm = Location.UNKNOWN;
    int pid = AggregateBuilder.NONE;
    int tid = AggregateBuilder.NONE;
    End end = End.CHAIN_END;
    String origins = "";
    boolean unwound;
    boolean hasLeafApart;
  }

  PprofSamples(PprofIndex index, AggregateBuilder builder) {
    this.index = index;
    this.builder = builder;
    locations = new LocationReader(index, builder);
    List<SampleValues.Type> types = SampleValues.typesOf(index);
    valueCount = types.size();
    measures = SampleValues.of(types, index);
    totalSamples = new long[measures.size()];
    totalWeights = new long[measures.size()];
  }

  void readAll() {
    builder.lost(index.lostSamples());
    BitSet withStacks = new BitSet();
    index.each(Schema.SAMPLE, in -> noteStacks(in, withStacks));
    for (SampleValues measure : measures) {
      metrics.add(builder.metric(measure.name(), measure.unit(), withStacks.get(metrics.size())));
    }
    index.each(Schema.SAMPLE, this::add);
  }

  private void noteStacks(ProtobufReader in, BitSet withStacks) {
    if (withStacks.cardinality() < measures.size()) {
      parse(in);
      for (int i = 0; i < measures.size(); i++) {
        if (countOf(measures.get(i)) > 0 && path.size() > (labels.hasLeafApart ? 1 : 0)) {
          withStacks.set(i);
        }
      }
    }
  }

  private void add(ProtobufReader in) {
    parse(in);
    for (int i = 0; i < measures.size(); i++) {
      if (countOf(measures.get(i)) > 0) {
        addRow(measures.get(i), metrics.get(i));
      } else if (index.hasBranches() && path.size() >= 2) {
        addEdge(measures.get(i), metrics.get(i).index());
      }
    }
  }

  private long countOf(SampleValues measure) {
    long count = measure.countAt() == SampleValues.UNCOUNTED ? 0 : values.get(measure.countAt());
    return values.get(measure.weightAt()) > 0 ? Math.max(count, 1) : index.isOurs() ? count : 0;
  }

  private void addRow(SampleValues measure, Metric metric) {
    locations.checkDepth(path);
    List<Origin> origins = Origins.parse(labels.origins, path.size());
    int stack = StackTree.EMPTY;
    int leaf = path.isEmpty() ? builder.frame(Location.UNKNOWN) : 0;
    for (int i = path.size() - 1; i >= 0; i--) {
      leaf = locations.frameOf(path.get(i), origins.get(i));
      stack = i == 0 && labels.hasLeafApart ? stack : builder.push(stack, leaf);
    }
    long weight = values.get(measure.weightAt());
    totalSamples[metric.index()] += countOf(measure);
    totalWeights[metric.index()] += weight * measure.scale();
    if (weight > Long.MAX_VALUE / measure.scale()
        || (totalSamples[metric.index()] | totalWeights[metric.index()]) < 0) {
      throw new Malformed("the total of " + metric.name() + " is past the limit of 63 bits");
    }
    Task task = builder.task(labels.pid, labels.tid, labels.comm, labels.host);
    Profile.Labels all =
        new Profile.Labels(metric, task, AggregateBuilder.NONE, labels.end, labels.unwound);
    builder.profile().add(all, leaf, stack, countOf(measure), weight * measure.scale());
  }

  private void addEdge(SampleValues measure, int metric) {
    long taken = values.get(measure.at(Column.BRANCHES));
    long count = taken > 0 ? taken : values.get(measure.at(Column.RANGES));
    if (count == 0) {
      return;
    }
    locations.checkDepth(path);
    BranchCounts counts = builder.branches();
    int callers = StackTree.EMPTY;
    for (int i = path.size() - 1; i >= 2; i--) {
      callers = counts.contexts.push(callers, frameOfEdge(i));
    }
    // The stacks come first, and so the mean period is known.
    long weight =
        index.isVersion1()
            ? count * Math.max(1, totalWeights[metric] / Math.max(1, totalSamples[metric]))
            : values.get(measure.at(Column.EDGE_WEIGHT));
    BranchCounts.Rows rows = taken > 0 ? counts.branches : counts.ranges;
    int row = rows.row(metric, callers, frameOfEdge(1), frameOfEdge(0));
    rows.add(row, count, weight, values.get(measure.at(Column.MISPREDICTS)));
  }

  private int frameOfEdge(int index) {
    return locations.frameOf(path.get(index), Origin.SAMPLED);
  }

  private void parse(ProtobufReader in) {
    path.clear();
    values.clear();
    labels = new Labels();
    while (in.next()) {
      switch (in.field()) {
        case Schema.SAMPLE_LOCATION -> in.addTo(path);
        case Schema.SAMPLE_VALUE -> in.addTo(values);
        case Schema.SAMPLE_LABEL -> parseLabel(in.message().numbers(Schema.LABEL_NUMBER + 1));
        default -> {}
      }
    }
    if (values.size() != valueCount) {
      throw new Malformed("a sample has " + values.size() + " values for " + valueCount + " types");
    }
    for (int i = 0; i < valueCount; i++) {
      if (values.get(i) < 0) {
        throw new Malformed("it has negative values, as a difference does; try `unspool diff`");
      }
    }
  }

  private void parseLabel(long[] fields) {
    String key = index.string(fields[Schema.LABEL_KEY]);
    String text = index.string(fields[Schema.LABEL_TEXT]);
    int id = text.isEmpty() ? (int) fields[Schema.LABEL_NUMBER] : AggregateBuilder.NONE;
    switch (key) {
      case Schema.HOST, "hostname" -> labels.host = text;
      case Schema.COMM, "thread_name", "threadName" -> labels.comm = text;
      case Schema.PID -> labels.pid = id;
      case Schema.TID -> labels.tid = id;
      default -> parseOwnLabel(index.isOurs() ? key : "", text);
    }
  }

  private void parseOwnLabel(String key, String text) {
    switch (key) {
      case Schema.END -> labels.end = endOf(text);
      case Schema.ORIGINS -> labels.origins = text;
      case Schema.UNWOUND -> labels.unwound = true;
      case Schema.LEAF -> labels.hasLeafApart = true;
      default -> {}
    }
  }

  private static End endOf(String label) {
    End end = End.labelled(label);
    if (end == null) {
      throw new Malformed("a stack ends for a reason that is not known: " + label);
    }
    return end;
  }
}
