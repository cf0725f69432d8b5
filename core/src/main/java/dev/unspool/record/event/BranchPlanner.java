package dev.unspool.record.event;

import dev.unspool.base.Failure;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.SampleType;
import dev.unspool.record.event.CallGraph.Mode;
import java.util.List;

/** The part of planning that concerns branch stacks. */
final class BranchPlanner {
  /** As deep as the records of most processors. */
  private static final int USUAL_STEPPED_DEPTH = 32;

  /** This leaves most of a record to the stack. */
  private static final int MOST_STEPPED_DEPTH = 1024;

  private static final long TASK_CLOCK = 1;
  private static final long DUMMY = 9;

  private BranchPlanner() {}

  /** Gives the fields that its branches add to a sample. */
  static long setBranches(EventSpec spec, CallGraph graph, boolean areStepped) {
    if (graph.mode() == Mode.LBR) {
      keepCalls(spec, areStepped);
    } else if (spec.branchType == 0 && spec.maxBranches > 0) {
      throw refusal(spec, "max-branches needs -b, or a branch_type such as any");
    }
    spec.set(Field.BRANCH_SAMPLE_TYPE, BranchFilter.completed(spec.branchType));
    if (spec.branchType != 0 && areStepped) {
      step(spec);
      return SampleType.BRANCH_STACK | SampleType.PERIOD | SampleType.WEIGHT;
    }
    return spec.branchType == 0 ? 0 : SampleType.BRANCH_STACK;
  }

  private static void keepCalls(EventSpec spec, boolean areStepped) {
    if (areStepped) {
      throw refusal(spec, "--software-branches cannot give the call graph lbr; use -g");
    } else if (spec.branchType != 0) {
      throw refusal(spec, "the call graph lbr takes the branch records for itself; use -g");
    } else if (spec.attr.has(Field.EXCLUDE_USER)) {
      throw refusal(spec, "the call graph lbr has only user code, which this event leaves out");
    }
    spec.branchType = BranchFilter.CALL_STACK;
  }

  private static void step(EventSpec spec) {
    BranchFilter.requireSteppable(spec.branchType);
    if (spec.attr.get(Field.TYPE) != Event.SOFTWARE || spec.attr.get(Field.CONFIG) > TASK_CLOCK) {
      throw refusal(
          spec,
          "--software-branches works with cpu-clock and task-clock; give others branch_type=no");
    } else if (spec.hasLevels && !spec.attr.has(Field.EXCLUDE_KERNEL)) {
      throw refusal(spec, "--software-branches cannot follow the kernel");
    } else if (spec.readsCounters) {
      throw refusal(spec, "--software-branches cannot read counters, as the modifier S asks");
    }
    if (spec.maxBranches == 0) {
      spec.maxBranches = spec.maxStack > 0 ? spec.maxStack : USUAL_STEPPED_DEPTH;
    }
    if (spec.maxBranches > MOST_STEPPED_DEPTH) {
      throw refusal(
          spec, "--software-branches allows max-branches=" + MOST_STEPPED_DEPTH + " at most");
    }
    spec.applyModifiers("u");
  }

  private static Failure refusal(EventSpec spec, String reason) {
    return new Failure("event '" + spec.name + "': " + reason);
  }

  /** Gives each event with branches an equal part of the budget for stepping. */
  static void share(List<EventSpec> specs, double overhead) {
    List<EventSpec> stepped = specs.stream().filter(spec -> spec.branchType != 0).toList();
    if (stepped.isEmpty()) {
      throw new Failure("--software-branches finds no event that takes branches");
    }
    for (EventSpec spec : stepped) {
      spec.overhead = overhead / stepped.size();
    }
  }

  /**
   * What is opened in the place of a stepped event: a dummy, which only tells of tasks and
   * mappings.
   */
  static Attr trackerOf(Attr stepped) {
    long stacks =
        SampleType.BRANCH_STACK
            | SampleType.CALLCHAIN
            | SampleType.REGS_USER
            | SampleType.STACK_USER;
    return stepped
        .with(Field.SAMPLE_TYPE, stepped.get(Field.SAMPLE_TYPE) & ~stacks)
        .with(Field.BRANCH_SAMPLE_TYPE, 0)
        .with(Field.SAMPLE_REGS_USER, 0)
        .with(Field.SAMPLE_STACK_USER, 0)
        .with(Field.CONFIG, DUMMY);
  }

  /**
   * From Linux 6.15 the one depth cuts branch stacks too, and in a buffer that events share. So
   * each asks for the most that any needs, and is trimmed as it is written.
   */
  static void deepen(List<EventSpec> specs, List<PlannedEvent> events) {
    long deepest = 0;
    for (int i = 0; i < events.size(); i++) {
      PlannedEvent event = events.get(i);
      if (specs.get(i).branchType != 0 && !event.isStepped()) {
        boolean hasChain = (specs.get(i).attr.get(Field.SAMPLE_TYPE) & SampleType.CALLCHAIN) != 0;
        boolean isUnlimited = event.branchDepth() == 0 || (hasChain && event.depth() == 0);
        int needed = Math.max(event.branchDepth(), hasChain ? event.depth() : 0);
        deepest = Math.max(deepest, isUnlimited ? Long.MAX_VALUE : needed);
      }
    }
    for (EventSpec spec : specs) {
      if (spec.branchType != 0 && spec.overhead == 0) {
        spec.set(Field.SAMPLE_MAX_STACK, deepest <= Planner.kernelDepth() ? deepest : 0);
      }
    }
  }
}
