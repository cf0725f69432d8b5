package dev.unspool.fdo;

import dev.unspool.base.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** BOLT's fdata: the edges between instructions, each named by its function and its offset. */
final class BoltFormat {
  private static final String OUTSIDE = "0 [unknown] 0";

  private final BoltNames boltNames;
  private final Map<FunctionBlocks, String> names = new HashMap<>();
  private final Map<String, long[]> edges = new TreeMap<>(); // mispredictions, then count

  BoltFormat(Program program) {
    boltNames = new BoltNames(program);
  }

  byte[] encode(Counts counts) {
    StringBuilder out = new StringBuilder();
    if (counts.kind == Counts.Kind.BRANCHES) {
      putEdges(counts, out);
    } else {
      putSamples(counts, out);
    }
    return Text.encode(out.toString());
  }

  private void putEdges(Counts counts, StringBuilder out) {
    for (Counts.Branch branch : counts.branches) {
      add(place(branch.from()), place(branch.to()), branch.mispredicted(), branch.count());
    }
    for (Counts.Body body : counts.bodies()) {
      addFallThroughs(body);
    }
    for (Map.Entry<String, long[]> edge : edges.entrySet()) {
      out.append(edge.getKey()).append(' ').append(edge.getValue()[0]);
      out.append(' ').append(edge.getValue()[1]).append('\n');
    }
  }

  /** No branch record shows the way from a block into the one that follows it. */
  private void addFallThroughs(Counts.Body body) {
    FunctionBlocks function = body.function;
    for (int index = 1; index < function.size(); index++) {
      if (function.startsBlock(index)) {
        // A range ends at a call, and the next one starts where that returns to.
        long count = function.isCall(index - 1) ? body.hits[index - 1] : body.passes[index - 1];
        if (count > 0) {
          add(place(function, index - 1), place(function, index), 0, count);
        }
      }
    }
  }

  private void add(String from, String to, long mispredicted, long count) {
    long[] edge = edges.computeIfAbsent(from + " " + to, _ -> new long[2]);
    edge[0] += mispredicted;
    edge[1] += count;
  }

  private void putSamples(Counts counts, StringBuilder out) {
    out.append("no_lbr");
    for (String event : counts.events) {
      out.append(' ').append(Text.printable(event).replace(' ', '_')).append(':');
    }
    out.append('\n');
    for (Counts.Body body : counts.bodies()) {
      for (int index = 0; index < body.hits.length; index++) {
        if (body.hits[index] > 0) {
          out.append(place(body.function, index)).append(' ').append(body.hits[index]).append('\n');
        }
      }
    }
  }

  private String place(@Nullable ProgramAddress place) {
    return place == null ? OUTSIDE : place(place.function(), place.index());
  }

  private String place(FunctionBlocks function, int index) {
    return "1 "
        + names.computeIfAbsent(function, boltNames::of)
        + " "
        + Long.toHexString(function.offset(index));
  }
}
