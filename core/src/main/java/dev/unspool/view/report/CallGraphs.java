package dev.unspool.view.report;

import static dev.unspool.profile.CallTree.NONE;

import dev.unspool.profile.CallTree;
import dev.unspool.profile.Costs;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Grows the call graph of a row from a {@link CallTree}, no further than its threshold lets it be
 * shown. As in perf, the row's <em>own</em> samples bring their whole stack. Those that only
 * <em>pass</em> through it bring the part from the row onward, which in a recursion starts at the
 * call that is met first.
 */
final class CallGraphs {
  /** The paths that have come to one node of the tree, as a link of their branch's list. */
  static final class Strand {
    private final boolean isOwn;
    private final long period;
    private final long count;
    private int node;
    private @Nullable Strand next;

    private Strand(int node, boolean isOwn, long period, long count) {
      this.node = node;
      this.isOwn = isOwn;
      this.period = period;
      this.count = count;
    }
  }

  private final CallTree tree;
  private final Costs costs;
  private final ReportSites sites;
  private final GraphStyle style;
  private final boolean startsAtCallers;
  private final long total;

  // For the row in hand: the weight of its own samples below each node.
  private final long[] ownPeriods;
  private final long[] ownCounts;

  private final @Nullable CallGraphNode[] forkOfCall;
  private final List<CallGraphNode> forks = new ArrayList<>();

  CallGraphs(MetricWeights tally, Plan plan, GraphStyle style, boolean startsAtCallers) {
    tree = tally.tree;
    costs = tally.costs();
    total = tally.totalPeriod;
    sites = plan.sites;
    this.style = style;
    this.startsAtCallers = startsAtCallers;
    ownPeriods = new long[tree.size()];
    ownCounts = new long[tree.size()];
    forkOfCall = new CallGraphNode[sites.callCount()];
  }

  CallGraphNode of(int row, int group) {
    CallGraphNode root = CallGraphNode.root();
    if (style.hides(costs.total(row).period(), total)) {
      return root;
    }
    markOwn(row, 1);
    if (startsAtCallers) {
      startDownward(root, row, group);
    } else {
      startUpward(root, row, false);
    }
    ArrayDeque<CallGraphNode> growing = new ArrayDeque<>();
    for (CallGraphNode branch = root; branch != null; branch = growing.pollLast()) {
      advance(branch);
      keepForks(branch);
      for (CallGraphNode child : branch.children) {
        growing.add(child);
      }
    }
    markOwn(row, -1);
    return root;
  }

  /**
   * The root of a graph that {@link #grow} unfolds step by step. Unlike perf's, it starts at the
   * row for all samples, so it needs the row's calls in the tree unless it leads upward.
   *
   * @param skipsInlined callers start at the sampled function, not at what is inlined into it
   */
  CallGraphNode start(int row, boolean skipsInlined) {
    CallGraphNode root = CallGraphNode.root();
    if (startsAtCallers) {
      for (int node = costs.first(row); node != NONE; node = costs.next(node)) {
        if (costs.enclosing(node) == NONE) {
          fork(root, node, false);
        }
      }
    } else {
      markOwn(row, 1);
      startUpward(root, row, skipsInlined);
      markOwn(row, -1);
    }
    keepForks(root);
    return root;
  }

  /** Gives a branch its children, unless it has them. */
  void grow(CallGraphNode branch) {
    if (branch.strands != null) {
      advance(branch);
      keepForks(branch);
    }
  }

  /** Adds the row's own samples to the nodes above them, or with {@code sign} -1 undoes that. */
  private void markOwn(int row, int sign) {
    for (int node = costs.first(row); node != NONE; node = costs.next(node)) {
      if (tree.isEnding(node)) {
        long period = sign * tree.period(node);
        long count = sign * tree.count(node);
        for (int above = node; above != NONE; above = tree.parent(above)) {
          ownPeriods[above] += period;
          ownCounts[above] += count;
        }
      }
    }
  }

  private void startDownward(CallGraphNode root, int row, int group) {
    descend(root, tree.root(group), true);
    for (int node = costs.first(row); node != NONE; node = costs.next(node)) {
      if (costs.enclosing(node) == NONE) {
        fork(root, node, false);
      }
    }
  }

  private void startUpward(CallGraphNode root, int row, boolean skipsInlined) {
    // Passing samples start at their innermost call, so a call loses what passes those that it
    // encloses. They are listed before it, and wait on this stack under its number.
    ArrayDeque<Strand> inner = new ArrayDeque<>();
    for (int node = costs.first(row); node != NONE; node = costs.next(node)) {
      if (tree.isEnding(node)) {
        int from = skipsInlined ? outermostInlined(node) : node;
        ascend(root, new Strand(from, true, tree.period(node), tree.count(node)));
        continue;
      }
      long period = tree.period(node) - ownPeriods[node];
      long count = tree.count(node) - ownCounts[node];
      Strand whole = new Strand(costs.enclosing(node), false, period, count);
      while (!inner.isEmpty() && inner.getLast().node == node) {
        period -= inner.getLast().period;
        count -= inner.removeLast().count;
      }
      inner.add(whole);
      if (count > 0) {
        fork(root, new Strand(node, false, period, count));
      }
    }
  }

  /** The last of the inlined calls just above an ending, or that itself if there are none. */
  private int outermostInlined(int ending) {
    int node = ending;
    while (tree.parent(tree.parent(node)) != NONE
        && sites.get(tree.call(tree.parent(node))).isInlined()) {
      node = tree.parent(node);
    }
    return node;
  }

  private void advance(CallGraphNode branch) {
    Strand strand = branch.strands;
    branch.strands = null;
    while (strand != null) {
      Strand next = strand.next;
      if (startsAtCallers) {
        descend(branch, strand.node, strand.isOwn);
      } else {
        ascend(branch, strand);
      }
      strand = next;
    }
  }

  private void descend(CallGraphNode branch, int node, boolean isOwn) {
    for (int child = costs.firstChild(node); child != NONE; child = costs.nextSibling(child)) {
      fork(branch, child, isOwn);
    }
  }

  private void ascend(CallGraphNode branch, Strand strand) {
    strand.node = tree.parent(strand.node);
    if (tree.parent(strand.node) != NONE) {
      fork(branch, strand);
    }
  }

  /** Leads the own or the passing samples at a node to the fork for its call. */
  private void fork(CallGraphNode branch, int node, boolean isOwn) {
    long count = isOwn ? ownCounts[node] : tree.count(node) - ownCounts[node];
    if (count > 0 && !tree.isEnding(node)) {
      long period = isOwn ? ownPeriods[node] : tree.period(node) - ownPeriods[node];
      fork(branch, new Strand(node, isOwn, period, count));
    }
  }

  private void fork(CallGraphNode branch, Strand strand) {
    int call = sites.call(tree.call(strand.node));
    CallGraphNode fork = forkOfCall[call];
    if (fork == null) {
      fork = new CallGraphNode(branch, call);
      forkOfCall[call] = fork;
      forks.add(fork);
    }
    strand.next = fork.strands;
    fork.strands = strand;
    fork.add(strand.period, strand.count);
  }

  /** Makes the forks that were just gathered the branch's children, if they weigh enough. */
  private void keepForks(CallGraphNode branch) {
    for (int i = 0; i < forks.size(); i++) {
      forkOfCall[forks.get(i).call] = null;
    }
    branch.adopt(forks, style, total);
    forks.clear();
  }
}
