package dev.unspool.fdo;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What one kind of evidence, summed over all inputs, says of the program's instructions. */
final class Counts {
  enum Kind {
    /** Branch stacks without gaps. */
    BRANCHES,
    /** Plain samples of time, cycles or instructions. */
    TIME,
    /** Plain samples of an event that does not follow execution, such as page faults. */
    OTHER
  }

  /** A taken branch. An end outside the program is null. */
  record Branch(
      @Nullable ProgramAddress from, @Nullable ProgramAddress to, long count, long mispredicted) {}

  /** The counts of one function, by instruction. */
  static final class Body {
    final FunctionBlocks function;

    /** The ranges that cover it, or the plain samples that fell on it. */
    final long[] hits;

    /** How often a range went on to the next instruction. */
    final long[] passes;

    Body(FunctionBlocks function) {
      this.function = function;
      hits = new long[function.size()];
      passes = new long[function.size()];
    }
  }

  /** Keeps a block of many instructions with one sample from being rounded to nothing. */
  private static final int SAMPLE_WEIGHT = 32;

  final Kind kind;
  final List<Branch> branches = new ArrayList<>();
  final Set<String> events = new TreeSet<>();

  /** The samples of these events, by binary and in all. */
  final Map<String, Long> elsewhere = new TreeMap<>();

  long samples;
  long samplesInProgram;

  // The program's ranges or samples: those counted, in no symbol, and impossible in this code.
  long counted;
  long unnamed;
  long impossible;

  private final Map<Long, Body> bodies = new TreeMap<>();

  Counts(Kind kind) {
    this.kind = kind;
  }

  boolean isEmpty() {
    return counted + unnamed + impossible == 0;
  }

  Collection<Body> bodies() {
    return bodies.values();
  }

  void add(FunctionBlocks function, int first, int last, long count) {
    Body body = bodies.get(function.start);
    if (body == null) {
      body = new Body(function);
      bodies.put(function.start, body);
    }
    for (int index = first; index < last; index++) {
      body.hits[index] += count;
      body.passes[index] += count;
    }
    body.hits[last] += count;
    counted += count;
  }

  /**
   * How often each instruction ran, up to a common factor. Plain samples pile up behind slow
   * instructions, so they are spread over their block, all of which runs equally often.
   */
  long[] executions(Body body) {
    if (kind == Kind.BRANCHES) {
      return body.hits;
    }
    long[] executions = new long[body.hits.length];
    for (int first = 0, end; first < executions.length; first = end) {
      end = body.function.blockEnd(first);
      long mean = Math.ceilDiv(SAMPLE_WEIGHT * sum(body.hits, first, end), end - first);
      Arrays.fill(executions, first, end, mean);
    }
    return executions;
  }

  static long sum(long[] counts, int first, int end) {
    long sum = 0;
    for (int index = first; index < end; index++) {
      sum += counts[index];
    }
    return sum;
  }
}
