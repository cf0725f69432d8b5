package dev.unspool.fdo.source;

import dev.unspool.base.Text;
import dev.unspool.fdo.count.Counts;
import dev.unspool.fdo.program.FunctionBlocks;
import dev.unspool.fdo.program.Program;
import dev.unspool.fdo.program.ProgramAddress;
import dev.unspool.fdo.source.Dialect.Discriminator;
import dev.unspool.fdo.source.Instance.Line;
import dev.unspool.stack.Definition;
import dev.unspool.stack.SourceFrame;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Carries counts from instructions over to source lines, within the tree of inlined calls. */
public final class SourceProfile {
  private record Copy(Line line, int number) {}

  public final Map<FunctionName, Instance> functions = new TreeMap<>();
  public final Coverage coverage = new Coverage();

  private final Program program;
  private final Counts counts;
  private final Dialect dialect;
  private final Map<FunctionBlocks, FunctionName> names = new HashMap<>();

  public SourceProfile(Program program, Counts counts, Dialect dialect) {
    this.program = program;
    this.counts = counts;
    this.dialect = dialect;
    Set<FunctionBlocks> done = new HashSet<>();
    for (Counts.Body body : counts.bodies()) {
      if (!body.function.isStub() && !done.contains(body.function)) {
        List<FunctionBlocks> parts = program.partsOf(body.function);
        done.addAll(parts);
        addFunction(parts);
      }
    }
    for (Counts.Branch branch : counts.branches) {
      ProgramAddress to = branch.to();
      if (to != null && to.isEntry()) {
        addCall(branch.from(), to.function(), branch.count());
      }
    }
    functions.values().removeIf(function -> function.total == 0);
  }

  /**
   * A line ran as often as the most frequent of its instructions, in whichever part of the function
   * they lie. The counts of its numbered copies add up, and so do those of the function's clones.
   * It ran at least as often as the markers of its statements.
   */
  private void addFunction(List<FunctionBlocks> parts) {
    Map<Copy, Long> highest = new HashMap<>();
    Map<Line, Long> marked = new HashMap<>();
    for (FunctionBlocks part : parts) {
      addPart(counts.bodyOf(part), highest, marked);
    }
    Map<Line, Long> runs = new HashMap<>();
    highest.forEach((copy, count) -> runs.merge(copy.line, count, Long::sum));
    marked.forEach((line, count) -> runs.merge(line, count, Math::max));
    runs.forEach((line, count) -> line.count += count);
  }

  private void addPart(Counts.Body body, Map<Copy, Long> highest, Map<Line, Long> marked) {
    FunctionBlocks part = body.function;
    long[] executions = counts.executions(body);
    long placed = 0;
    long missed = 0;
    List<List<SourceFrame>> chains = new ArrayList<>();
    for (int index = 0; index < part.size(); index++) {
      List<SourceFrame> chain = chainAt(part.address(index));
      chains.add(isUsable(chain) ? chain : List.of());
      if (!isUsable(chain)) {
        missed += body.hits[index];
        continue;
      }
      placed += body.hits[index];
      Discriminator packed = dialect.decode(chain.getFirst().discriminator());
      Line line = lineOf(part, chain, executions[index] * part.length(index));
      highest.merge(new Copy(line, packed.copy()), executions[index] * packed.factor(), Math::max);
    }
    coverage.add(part, placed, missed);
    if (dialect.marksStatements()) {
      addStatements(part, chains, executions, marked);
    }
    if (!counts.hasBranches && !part.isFragment() && part.size() > 0) {
      Instance.in(functions, nameOf(part)).head += executions[0];
    }
  }

  private void addStatements(
      FunctionBlocks part,
      List<List<SourceFrame>> chains,
      long[] executions,
      Map<Line, Long> marked) {
    Statements statements = new Statements(part, chains);
    for (int index = 0; index < part.size(); index++) {
      for (SourceFrame row : program.statementsAt(part.address(index))) {
        statements.add(index, row);
      }
    }
    for (Statements.Marker marker : statements.markers) {
      int factor = dialect.decode(marker.chain().getFirst().discriminator()).factor();
      marked.merge(lineOf(part, marker.chain(), 0), executions[marker.block()] * factor, Long::sum);
    }
  }

  private void addCall(@Nullable ProgramAddress from, FunctionBlocks callee, long count) {
    FunctionName name = nameOf(callee);
    if (from != null) {
      FunctionBlocks caller = from.function();
      List<SourceFrame> chain = chainAt(from.address());
      if (isUsable(chain)) {
        boolean loops = !caller.isCall(from.index()) && nameOf(caller).equals(name);
        boolean goesOn = callee.name.contains(".part.") && nameOf(chain.getFirst()).equals(name);
        if (loops || goesOn) {
          return;
        }
        lineOf(caller, chain, 0).addCalls(name, count);
      }
    }
    Instance.in(functions, name).head += count;
  }

  /**
   * GCC may split a function and inline the part again. The part then looks like a call of the
   * function from its own first line, which the source does not have.
   */
  private List<SourceFrame> chainAt(long address) {
    List<SourceFrame> chain = new ArrayList<>();
    for (SourceFrame frame : program.source(address)) {
      boolean callsItsPart =
          dialect.splitsFunctions()
              && !chain.isEmpty()
              && frame.line() == frame.functionLine()
              && frame.functionLine() == chain.getLast().functionLine()
              && Objects.equals(frame.function(), chain.getLast().function());
      if (!callsItsPart) {
        chain.add(frame);
      }
    }
    return chain;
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

  private Position position(SourceFrame frame) {
    return new Position(
        (frame.line() - frame.functionLine()) & 0xffff,
        dialect.decode(frame.discriminator()).base());
  }

  private FunctionName nameOf(FunctionBlocks function) {
    FunctionName name = names.get(function);
    if (name == null) {
      List<SourceFrame> chain = chainAt(function.start);
      name =
          isUsable(chain)
              ? nameOf(function, chain.getLast())
              : new FunctionName(dialect.name(function.name));
      names.put(function, name);
    }
    return name;
  }

  /**
   * Of several symbols the DWARF names the true one. But GCC mangles no static function there, no
   * lambda and no part of a coroutine.
   */
  private FunctionName nameOf(FunctionBlocks function, SourceFrame outermost) {
    FunctionName described = nameOf(outermost);
    boolean lacksMangling = function.name.startsWith("_Z") && !described.symbol().startsWith("_Z");
    return lacksMangling
        ? new FunctionName(dialect.name(function.name), described.file())
        : described;
  }

  private FunctionName nameOf(SourceFrame frame) {
    Definition definition = frame.definition();
    String file = definition != null && dialect.knowsFiles() ? definition.file() : "";
    return new FunctionName(
        dialect.name(Objects.requireNonNull(frame.function())), Text.baseName(file));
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
}
