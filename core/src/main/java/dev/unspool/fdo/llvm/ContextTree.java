package dev.unspool.fdo.llvm;

import dev.unspool.fdo.source.FunctionName;
import dev.unspool.fdo.source.Instance;
import dev.unspool.fdo.source.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A calling context tree: the counts of each function under each chain of calls, inlined or not.
 */
final class ContextTree {
  private static final Position AT_TOP = new Position(0, 0);

  final class Node {
    private final @Nullable Node caller;
    private final Position site;
    private final int depth;
    private final Map<Position, Map<FunctionName, Node>> callees = new TreeMap<>();
    private @Nullable Node shorter;
    private boolean hasWarmCallee;
    Instance counts;

    private Node(@Nullable Node caller, Position site, FunctionName name) {
      this.caller = caller;
      this.site = site;
      depth = caller == null ? 0 : caller.depth + 1;
      counts = new Instance(name);
      if (depth == byDepth.size()) {
        byDepth.add(new ArrayList<>());
      }
      byDepth.get(depth).add(this);
    }

    Node callee(Position position, FunctionName name) {
      return callees
          .computeIfAbsent(position, _ -> new TreeMap<>())
          .computeIfAbsent(name, _ -> new Node(this, position, name));
    }

    /** As {@link #callee}, but a recursion leads back to where the function was first entered. */
    Node call(Position position, FunctionName name) {
      for (Node outer = this; outer.caller != null; outer = outer.caller) {
        if (outer.counts.name.equals(name)) {
          return outer;
        }
      }
      return depth < DEEPEST ? callee(position, name) : root(name);
    }

    /** The same context without its outermost caller. */
    private Node shorter() {
      if (shorter == null) {
        shorter =
            caller == null || caller.depth <= 1
                ? root(counts.name)
                : caller.shorter().callee(site, counts.name);
      }
      return shorter;
    }

    private List<Node> allCallees() {
      List<Node> all = new ArrayList<>();
      callees.values().forEach(named -> all.addAll(named.values()));
      return all;
    }
  }

  /** Far beyond what a compiler inlines. */
  private static final int DEEPEST = 128;

  private final List<List<Node>> byDepth = new ArrayList<>();
  private final Node top = new Node(null, AT_TOP, new FunctionName(""));

  /** A function whose callers are unknown. */
  Node root(FunctionName name) {
    return top.callee(AT_TOP, name);
  }

  /**
   * A context in which less than {@code least} ran loses its outermost caller, and so joins others,
   * until they are warm together or only the function is left. No count is lost. One that leads to
   * a warm context stays, so that the compiler can inline its way there.
   */
  void trim(long least) {
    for (int depth = byDepth.size() - 1; depth > 1; depth--) {
      for (Node node : byDepth.get(depth)) {
        if (node.hasWarmCallee || node.counts.total >= least) {
          Objects.requireNonNull(node.caller).hasWarmCallee = true;
        } else if (!node.counts.lines.isEmpty()) {
          node.shorter().counts.add(node.counts);
          node.counts = new Instance(node.counts.name);
        }
      }
    }
  }

  /** Those that have counts, each before its callees. */
  List<InContext> contexts() {
    List<InContext> all = new ArrayList<>();
    for (Node root : top.allCallees()) {
      list(root, new ArrayList<>(), all);
    }
    return all;
  }

  private static void list(Node node, List<CallSite> callers, List<InContext> all) {
    if (!node.counts.lines.isEmpty()) {
      all.add(new InContext(List.copyOf(callers), node.counts));
    }
    for (Node callee : node.allCallees()) {
      callers.add(new CallSite(node.counts.name, callee.site));
      list(callee, callers, all);
      callers.removeLast();
    }
  }

  /** Each function once, with the sum of its contexts. */
  Map<FunctionName, Instance> sums() {
    Map<FunctionName, Instance> sums = new TreeMap<>();
    for (InContext context : contexts()) {
      Instance.in(sums, context.instance().name).add(context.instance());
    }
    return sums;
  }

  /** Each root with its callees inside, for a tree that has only inlined calls. */
  Map<FunctionName, Instance> nested() {
    Map<FunctionName, Instance> functions = new TreeMap<>();
    for (Node root : top.allCallees()) {
      nest(root, Instance.in(functions, root.counts.name));
    }
    return functions;
  }

  private static void nest(Node node, Instance into) {
    into.add(node.counts);
    for (Node callee : node.allCallees()) {
      Instance inlined = into.inlinedAt(callee.site, callee.counts.name);
      nest(callee, inlined);
      into.total += inlined.total;
    }
  }
}
