package dev.unspool.fdo;

import dev.unspool.fdo.Instance.Line;
import dev.unspool.stack.SourceFrame;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Carries counts from instructions over to source lines, within the tree of inlined calls. */
final class SourceProfile {
  final Map<String, Instance> functions = new TreeMap<>();

  // The hits on instructions that the debug information places in a function, and on the others.
  long described;
  long undescribed;

  /** The function with the most hits of the second kind. */
  String mostUndescribed = "";

  private final Program program;
  private final Dialect dialect;
  private final Map<FunctionBlocks, String> names = new HashMap<>();
  private long mostUndescribedHits;

  SourceProfile(Program program, Counts counts, Dialect dialect) {
    this.program = program;
    this.dialect = dialect;
    for (Counts.Body body : counts.bodies()) {
      if (!isStub(body.function)) {
        long[] executions = counts.executions(body);
        addBody(body, executions);
        if (counts.kind != Counts.Kind.BRANCHES && isEntered(body.function)) {
          addHead(body.function, executions[0]);
        }
      }
    }
    for (Counts.Branch branch : counts.branches) {
      ProgramAddress to = branch.to();
      if (to != null && to.isEntry() && isEntered(to.function())) {
        addCall(branch.from(), to.function(), branch.count());
      }
    }
    for (Instance function : List.copyOf(functions.values())) {
      if (function.total == 0) {
        functions.remove(function.name);
      }
    }
  }

  /**
   * A line ran as often as the most frequent of its instructions. The counts of a function's clones
   * add up.
   */
  private void addBody(Counts.Body body, long[] executions) {
    FunctionBlocks function = body.function;
    Map<Line, Long> highest = new HashMap<>();
    long missed = 0;
    for (int index = 0; index < function.size(); index++) {
      List<SourceFrame> chain = program.source(function.address(index));
      if (!isUsable(chain)) {
        missed += body.hits[index];
        continue;
      }
      described += body.hits[index];
      long count = executions[index] * dialect.duplication(chain.getFirst().discriminator());
      Line line = lineOf(function, chain, executions[index] * function.length(index));
      highest.put(line, Math.max(count, highest.getOrDefault(line, 0L)));
    }
    for (Map.Entry<Line, Long> entry : highest.entrySet()) {
      entry.getKey().count += entry.getValue();
    }
    undescribed += missed;
    if (missed > mostUndescribedHits) {
      mostUndescribedHits = missed;
      mostUndescribed = function.name;
    }
  }

  private void addCall(@Nullable ProgramAddress from, FunctionBlocks callee, long count) {
    String name = nameOf(callee);
    if (from != null) {
      FunctionBlocks caller = from.function();
      List<SourceFrame> chain = program.source(caller.address(from.index()));
      if (isUsable(chain)) {
        boolean loops = !caller.isCall(from.index()) && nameOf(caller).equals(name);
        boolean goesOn = callee.name.contains(".part.") && nameOf(chain.getFirst()).equals(name);
        if (loops || goesOn) {
          return;
        }
        lineOf(caller, chain, 0).addCalls(name, count);
      }
    }
    addHead(callee, count);
  }

  private void addHead(FunctionBlocks function, long count) {
    Instance.in(functions, nameOf(function)).head += count;
  }

  /** Descends to an instruction's line, and adds to the total of each level on the way. */
  private Line lineOf(FunctionBlocks function, List<SourceFrame> chain, long bytes) {
    Instance instance = Instance.in(functions, nameOf(function, chain.getLast()));
    instance.total += bytes;
    for (int level = chain.size() - 1; level > 0; level--) {
      instance = instance.inlinedAt(position(chain.get(level)), nameOf(chain.get(level - 1)));
      instance.total += bytes;
    }
    return instance.line(position(chain.getFirst()));
  }

  private long position(SourceFrame frame) {
    return Instance.position(
        frame.line() - frame.functionLine(), dialect.discriminator(frame.discriminator()));
  }

  private String nameOf(FunctionBlocks function) {
    String name = names.get(function);
    if (name == null) {
      List<SourceFrame> chain = program.source(function.start);
      name = isUsable(chain) ? nameOf(function, chain.getLast()) : dialect.name(function.name);
      names.put(function, name);
    }
    return name;
  }

  /** Of several symbols the DWARF names the true one, but GCC mangles no static function there. */
  private String nameOf(FunctionBlocks function, SourceFrame outermost) {
    String described = nameOf(outermost);
    boolean lacksMangling = function.name.startsWith("_Z") && !described.startsWith("_Z");
    return lacksMangling ? dialect.name(function.name) : described;
  }

  private String nameOf(SourceFrame frame) {
    return dialect.name(Objects.requireNonNull(frame.function()));
  }

  /** Positions count from a function's line, which the smallest debug information leaves out. */
  private static boolean isUsable(List<SourceFrame> chain) {
    for (SourceFrame frame : chain) {
      boolean lacksStart = frame.functionLine() == 0 && frame.line() != 0;
      if (frame.function() == null || frame.function().isEmpty() || lacksStart) {
        return false;
      }
    }
    return !chain.isEmpty() && chain.getLast().functionLine() != 0;
  }

  private static boolean isStub(FunctionBlocks function) {
    return function.name.endsWith("@plt") || function.name.startsWith(".plt");
  }

  /** False of what no source calls: a stub, or the rare code that was split off a function. */
  private static boolean isEntered(FunctionBlocks function) {
    return !isStub(function) && !function.name.contains(".cold");
  }
}
