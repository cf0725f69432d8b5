package dev.unspool.view.report;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Trie;
import dev.unspool.profile.StackTree;
import java.util.Arrays;

/**
 * The stacks of one event, merged as far as the report cannot tell them apart. Each group of
 * threads has a root, and below it is a node for each call. The samples lie in <em>endings</em>:
 * leaves that stand for no call, and belong to the row of the sampled instruction.
 *
 * <p>A node's number is greater than its parent's, so sums need no recursion.
 */
final class CallTree {
  static final int NONE = Trie.NONE;

  /** An ending's label is this less its row, and so negative even without one. */
  private static final int ENDING = Rows.NONE - 1;

  private final StackTree stacks;
  private final Sites sites;
  private final Rows rows;
  private final boolean callsHaveRows;

  private final Trie nodes = new Trie();
  private final IntArrayList rowOfNode = new IntArrayList();
  private final LongArrayList periods = new LongArrayList();
  private final LongArrayList counts = new LongArrayList();

  // Where each stack was last put, and below which base: most are met again as callers.
  private final int[] nodeOfStack;
  private final int[] baseOfStack;
  private final IntArrayList pending = new IntArrayList();

  CallTree(StackTree stacks, Sites sites, Rows rows, boolean callsHaveRows) {
    this.stacks = stacks;
    this.sites = sites;
    this.rows = rows;
    this.callsHaveRows = callsHaveRows;
    nodeOfStack = new int[stacks.size()];
    baseOfStack = new int[stacks.size()];
    Arrays.fill(baseOfStack, NONE);
  }

  /** {@code top} is a site to put above the stack, or {@link Sites#NONE}. */
  void add(int group, int top, int stack, int row, long period, long count) {
    int base = top == Sites.NONE ? root(group) : call(root(group), group, top);
    int ending = node(insert(base, group, stack), ENDING - row);
    rowOfNode.buffer[ending] = row;
    periods.buffer[ending] += period;
    counts.buffer[ending] += count;
  }

  /** Ends the adding, and gives each node the weight of all below it. */
  void sum() {
    for (int node = size() - 1; node >= 0; node--) {
      int parent = parent(node);
      if (parent != NONE) {
        periods.buffer[parent] += periods.buffer[node];
        counts.buffer[parent] += counts.buffer[node];
      }
    }
  }

  int size() {
    return nodes.size();
  }

  int root(int group) {
    return node(NONE, group);
  }

  int parent(int node) {
    return nodes.parent(node);
  }

  boolean isEnding(int node) {
    return nodes.label(node) < 0;
  }

  /** The number in {@link Sites} of the call at a node that is neither root nor ending. */
  int call(int node) {
    return sites.call(nodes.label(node));
  }

  int row(int node) {
    return rowOfNode.buffer[node];
  }

  long period(int node) {
    return periods.buffer[node];
  }

  long count(int node) {
    return counts.buffer[node];
  }

  private int insert(int base, int group, int stack) {
    int known = stack;
    for (; known != StackTree.EMPTY && baseOfStack[known] != base; known = stacks.caller(known)) {
      pending.add(known);
    }
    int node = known == StackTree.EMPTY ? base : nodeOfStack[known];
    while (!pending.isEmpty()) {
      int next = pending.removeLast();
      for (int site : sites.of(stacks.frame(next))) {
        node = call(node, group, site);
      }
      nodeOfStack[next] = node;
      baseOfStack[next] = base;
    }
    return node;
  }

  private int call(int parent, int group, int site) {
    int known = size();
    int node = node(parent, site);
    if (node == known && callsHaveRows) {
      rowOfNode.buffer[node] = rows.of(group, site);
    }
    return node;
  }

  private int node(int parent, int what) {
    int node = nodes.child(parent, what);
    if (node == rowOfNode.size()) {
      rowOfNode.add(Rows.NONE);
      periods.add(0);
      counts.add(0);
    }
    return node;
  }
}
