package dev.unspool.record.event;

import dev.unspool.base.Failure;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** An event as the user spelled it. A number that was not given is 0. */
final class EventSpec {
  private static final int MAX_PRECISION = 3;

  String name;
  Attr attr = Attr.empty();

  /** The CPUs that its PMU covers, or null for all. */
  @Nullable BitSet cpus;

  /** Null for an event that stands alone or leads its group. */
  @Nullable EventSpec leader;

  /** As in "sched:sched_switch", if it is one. */
  @Nullable String tracepoint;

  long period;
  long frequency;
  CallGraph.@Nullable Mode callGraph;
  int stackSize;
  int maxStack;
  int maxBranches;
  long branchType;

  /** Its part of {@link Branches#overhead}, if its branches come from stepping. */
  double overhead;

  boolean namesBranchType;
  boolean isRenamed;
  boolean hasLevels;
  boolean hasUsualRate;
  boolean wantsMostPrecision;
  boolean readsCounters;

  EventSpec(String name) {
    this.name = name;
  }

  void set(Field field, long value) {
    attr = attr.with(field, value);
  }

  void select(long type, long config) {
    set(Field.TYPE, type);
    set(Field.CONFIG, config);
  }

  /** Applies a term that any event may have. False if there is none of this name. */
  boolean applyTerm(String term, String value) {
    switch (term) {
      case "period" -> {
        period = Numbers.within(term, value, 1, Long.MAX_VALUE);
        frequency = 0;
      }
      case "freq" -> {
        frequency = Numbers.within(term, value, 1, Integer.MAX_VALUE);
        period = 0;
      }
      case "name" -> {
        name = value;
        isRenamed = true;
      }
      case "call-graph" -> callGraph = CallGraph.Mode.named(value);
      case "stack-size" -> stackSize = (int) Numbers.within(term, value, 1, CallGraph.MAX_DUMP);
      case "max-stack" -> maxStack = (int) Numbers.within(term, value, 1, CallGraph.MAX_DEPTH);
      case "max-branches" ->
          maxBranches = (int) Numbers.within(term, value, 1, CallGraph.MAX_DEPTH);
      case "branch_type" -> {
        branchType = BranchFilter.parse(value);
        namesBranchType = true;
      }
      case "config" -> set(Field.CONFIG, Numbers.parse(term, value));
      case "config1" -> set(Field.CONFIG1, Numbers.parse(term, value));
      case "config2" -> set(Field.CONFIG2, Numbers.parse(term, value));
      default -> {
        return false;
      }
    }
    return true;
  }

  /** Applies the letters after the event, or after its group. */
  void applyModifiers(String letters) {
    for (int i = 0; i < letters.length(); i++) {
      char letter = letters.charAt(i);
      switch (letter) {
        case 'u' -> allowLevel(Field.EXCLUDE_USER);
        case 'k' -> allowLevel(Field.EXCLUDE_KERNEL);
        case 'h' -> allowLevel(Field.EXCLUDE_HV);
        case 'p' -> {
          if (attr.get(Field.PRECISE_IP) == MAX_PRECISION) {
            throw new Failure("the modifier p may be given three times at most");
          }
          set(Field.PRECISE_IP, attr.get(Field.PRECISE_IP) + 1);
        }
        case 'P' -> {
          wantsMostPrecision = true;
          set(Field.PRECISE_IP, MAX_PRECISION);
        }
        case 'S' -> readsCounters = true;
        case 'D' -> set(Field.PINNED, leader == null ? 1 : 0);
        case 'I' -> set(Field.EXCLUDE_IDLE, 1);
        case 'H' -> set(Field.EXCLUDE_GUEST, 1);
        default ->
            throw new Failure("unknown modifier '" + letter + "'; there are u k h p P S D I H");
      }
    }
  }

  private void allowLevel(Field exclusion) {
    if (!hasLevels) {
      set(Field.EXCLUDE_USER, 1);
      set(Field.EXCLUDE_KERNEL, 1);
      set(Field.EXCLUDE_HV, 1);
      hasLevels = true;
    }
    set(exclusion, 0);
  }
}
