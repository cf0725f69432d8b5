package dev.unspool.fdo.count;

import dev.unspool.fdo.program.ProgramAddress;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the branch stacks of one event, or its plain samples, say of the program in all inputs. */
final class EventCounts {
  /** The ends of a range or of a branch. One outside the program is null. */
  record Ends(int context, @Nullable ProgramAddress from, @Nullable ProgramAddress to) {}

  static final class Tally {
    long seen;
    long weight;
    long mispredicted;

    void add(long times, long theirWeight) {
      seen += times;
      weight += theirWeight;
    }
  }

  final String event;
  final EventRole role;
  final boolean hasBranches;
  final Set<String> inputs = new LinkedHashSet<>();

  /** A plain sample is a range of one instruction. */
  final Map<Ends, Tally> ranges = new LinkedHashMap<>();

  final Map<Ends, Tally> branches = new LinkedHashMap<>();

  /** Its samples outside the program, by binary. */
  final Map<String, Long> elsewhere = new TreeMap<>();

  long samples;
  long samplesInProgram;

  // The program's ranges: those counted, in no symbol, and impossible in this code.
  final Tally counted = new Tally();
  long unnamed;
  long impossible;

  EventCounts(String event, EventRole role, boolean hasBranches) {
    this.event = event;
    this.role = role;
    this.hasBranches = hasBranches;
  }

  void addRange(Ends ends, long seen, long weight) {
    ranges.computeIfAbsent(ends, _ -> new Tally()).add(seen, weight);
    counted.add(seen, weight);
  }

  void addBranch(Ends ends, long seen, long weight, long mispredicted) {
    Tally tally = branches.computeIfAbsent(ends, _ -> new Tally());
    tally.add(seen, weight);
    tally.mispredicted += mispredicted;
  }

  long allRanges() {
    return counted.seen + unnamed + impossible;
  }

  /**
   * Weights are scaled so that a range weighs 1 on average, since those of two events have
   * different units. What was seen never gets 0, which would mean that it did not run.
   */
  long countOf(Tally tally) {
    return counted.weight <= 0
        ? tally.seen
        : Math.max(1, Math.round((double) tally.weight * counted.seen / counted.weight));
  }
}
