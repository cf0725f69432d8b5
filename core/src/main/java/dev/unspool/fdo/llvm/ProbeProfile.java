package dev.unspool.fdo.llvm;

import dev.unspool.fdo.count.CallingContexts;
import dev.unspool.fdo.count.Counts;
import dev.unspool.fdo.llvm.ContextTree.Node;
import dev.unspool.fdo.llvm.PseudoProbes.Owner;
import dev.unspool.fdo.llvm.PseudoProbes.Probe;
import dev.unspool.fdo.program.CallPaths;
import dev.unspool.fdo.program.FunctionBlocks;
import dev.unspool.fdo.program.Program;
import dev.unspool.fdo.program.ProgramAddress;
import dev.unspool.fdo.source.Coverage;
import dev.unspool.fdo.source.FunctionName;
import dev.unspool.fdo.source.Instance;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Carries counts from instructions over to pseudo-probes, in their calling contexts (CSSPGO). */
final class ProbeProfile {
  /** A function under its callers, by their number among the {@link CallingContexts}. */
  private record Activation(int context, FunctionBlocks function) {}

  private record Visit(Node node, Owner owner) {}

  final ContextTree tree = new ContextTree();
  final Coverage coverage = new Coverage();

  private final PseudoProbes probes;
  private final CallingContexts contexts;
  private final CallPaths paths;
  private final Map<Activation, Node> nodes = new HashMap<>();
  private final Set<Visit> visits = new HashSet<>();

  ProbeProfile(Program program, PseudoProbes probes, Counts counts) {
    this.probes = probes;
    contexts = counts.contexts;
    paths = new CallPaths(program);
    for (Counts.Branch branch : counts.branches) {
      if (branch.from() != null && branch.to() != null) {
        paths.addBranch(branch.from(), branch.to());
      }
    }
    // Callers come first, so that no deep stack makes a deep recursion.
    for (int context = 0; context < contexts.size(); context++) {
      nodeOf(contexts.callers(context), contexts.call(context).function());
    }
    for (Counts.Range range : counts.executedRanges()) {
      addRange(range);
    }
    for (Counts.Branch branch : counts.branches) {
      ProgramAddress to = branch.to();
      if (branch.from() != null && to != null && to.isEntry()) {
        addCall(branch.context(), branch.from(), to.function(), branch.count());
      }
    }
    for (Counts.Body body : counts.bodies()) {
      long hits = body.function.isStub() ? 0 : Counts.sum(body.hits, 0, body.hits.length);
      boolean hasProbes = nameOf(body.function) != null;
      coverage.add(body.function, hasProbes ? hits : 0, hasProbes ? 0 : hits);
    }
  }

  private void addRange(Counts.Range range) {
    FunctionBlocks function = range.function();
    Node outermost = nodeOf(range.context(), function);
    if (outermost == null) {
      return;
    }
    long first = function.address(range.first());
    for (Probe probe : probes.between(first, function.address(range.last()))) {
      Owner owner = probe.owner();
      Instance counts = countsOf(outermost, owner);
      counts.line(probe.position()).count += range.count();
      counts.total += range.count();
      if (probe.isEntry()) {
        counts.head += range.count();
        if (owner.caller != null && contexts.size() > 0) {
          // The compiler may undo the inlining, and then needs the count of the call.
          Instance caller = countsOf(outermost, owner.caller);
          caller.line(owner.site).count += range.count();
          caller.line(owner.site).addCalls(owner.name, range.count());
          caller.total += range.count();
        }
      }
    }
  }

  private void addCall(int context, ProgramAddress from, FunctionBlocks callee, long count) {
    Probe probe = probes.callAt(from.address());
    Node outermost = nodeOf(context, from.function());
    if (probe != null && outermost != null) {
      FunctionName name = nameOf(callee);
      countsOf(outermost, probe.owner())
          .line(probe.position())
          .addCalls(name != null ? name : new FunctionName(callee.name), count);
    }
  }

  /** Its other probes and its callers' get 0, for cold. A removed one stays unknown. */
  private Instance countsOf(Node outermost, Owner owner) {
    Node node = descend(outermost, owner);
    if (visits.add(new Visit(node, owner))) {
      for (Probe probe : owner.probes) {
        node.counts.line(probe.position());
      }
      if (owner.caller != null) {
        countsOf(outermost, owner.caller);
      }
    }
    return node.counts;
  }

  private static Node descend(Node outermost, Owner owner) {
    return owner.caller == null
        ? outermost
        : descend(outermost, owner.caller).callee(owner.site, owner.name);
  }

  /** Null for code without probes. */
  private @Nullable Node nodeOf(int context, FunctionBlocks function) {
    Activation activation = new Activation(context, function);
    Node node = nodes.get(activation);
    FunctionName name = node == null ? nameOf(function) : null;
    if (name != null) {
      node = context == CallingContexts.NONE ? null : underCallers(context, function, name);
      node = node != null ? node : tree.root(name);
      nodes.put(activation, node);
    }
    return node;
  }

  /** Null if the way from the innermost call to the function is unknown. */
  private @Nullable Node underCallers(int context, FunctionBlocks function, FunctionName name) {
    ProgramAddress call = contexts.call(context);
    Node node = nodeOf(contexts.callers(context), call.function());
    Probe probe = probes.callAt(call.address());
    List<ProgramAddress> tailCalls = paths.between(call, function);
    if (node == null || probe == null || tailCalls == null) {
      return null;
    }
    for (ProgramAddress jump : tailCalls) {
      Probe next = probes.callAt(jump.address());
      if (next == null) {
        return null;
      }
      node = descend(node, probe.owner()).call(probe.position(), next.owner().outermost().name);
      probe = next;
    }
    return descend(node, probe.owner()).call(probe.position(), name);
  }

  private @Nullable FunctionName nameOf(FunctionBlocks function) {
    List<Probe> own = probes.between(function.start, function.address(function.size()) - 1);
    return own.isEmpty() ? null : own.getFirst().owner().outermost().name;
  }
}
