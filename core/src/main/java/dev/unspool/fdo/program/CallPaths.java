package dev.unspool.fdo.program;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the frames that tail calls have taken off a stack. A call that leads to another function
 * than the one above it went on through tail calls, which are known if there is only one such path.
 */
public final class CallPaths {
  /** An interpreter whose handlers all jump to each other has no end of paths. */
  private static final int MOST_STEPS = 256;

  private final Program program;
  private final Map<ProgramAddress, Set<FunctionBlocks>> seen = new HashMap<>();
  private final Map<FunctionBlocks, List<ProgramAddress>> tailCalls = new HashMap<>();
  private int steps;

  public CallPaths(Program program) {
    this.program = program;
  }

  /** Notes where a branch went. All come before the first question. */
  public void addBranch(ProgramAddress from, ProgramAddress to) {
    if (to.isEntry()) {
      seen.computeIfAbsent(from, _ -> new LinkedHashSet<>()).add(to.function());
    }
  }

  /** The tail calls on the way from a call to a function, or null if that is unknown. */
  public @Nullable List<ProgramAddress> between(ProgramAddress call, FunctionBlocks callee) {
    List<FunctionBlocks> goal = program.partsOf(callee);
    Set<FunctionBlocks> targets = targetsOf(call);
    if (!Collections.disjoint(targets, goal)) {
      return List.of();
    }
    List<List<ProgramAddress>> paths = new ArrayList<>();
    steps = 0;
    search(call, goal, new ArrayList<>(), paths);
    if (paths.isEmpty() && directTarget(call) == null) {
      return List.of(); // an indirect call may have more targets than were seen
    }
    return paths.size() == 1 && steps < MOST_STEPS ? paths.getFirst() : null;
  }

  private void search(
      ProgramAddress from,
      List<FunctionBlocks> goal,
      List<ProgramAddress> path,
      List<List<ProgramAddress>> paths) {
    for (FunctionBlocks target : targetsOf(from)) {
      if (goal.contains(target)) {
        paths.add(List.copyOf(path));
        continue;
      }
      for (ProgramAddress jump : tailCalls.computeIfAbsent(target, this::findTailCalls)) {
        if (!path.contains(jump) && steps++ < MOST_STEPS) {
          path.add(jump);
          search(jump, goal, path, paths);
          path.removeLast();
        }
      }
    }
  }

  private List<ProgramAddress> findTailCalls(FunctionBlocks function) {
    List<ProgramAddress> jumps = new ArrayList<>();
    for (FunctionBlocks part : program.partsOf(function)) {
      for (int index = 0; index < part.size(); index++) {
        if (part.canBranch(index) && !part.isCall(index)) {
          ProgramAddress jump = new ProgramAddress(part, index, true);
          Set<FunctionBlocks> targets = targetsOf(jump);
          if (!targets.isEmpty() && !targets.equals(Set.of(function))) {
            jumps.add(jump);
          }
        }
      }
    }
    return jumps;
  }

  private Set<FunctionBlocks> targetsOf(ProgramAddress branch) {
    FunctionBlocks direct = directTarget(branch);
    return direct != null ? Set.of(direct) : seen.getOrDefault(branch, Set.of());
  }

  private @Nullable FunctionBlocks directTarget(ProgramAddress branch) {
    ProgramAddress target = program.at(branch.function().target(branch.index()));
    return target != null && target.isEntry() ? target.function() : null;
  }
}
