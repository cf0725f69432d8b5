package dev.unspool.profile;

import static dev.unspool.profile.CallTree.NONE;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Self and total of each key of a finished {@link CallTree}, and where in the tree it occurs.
 *
 * <p>A sample counts once towards the total of each key on its stack, however often that recurs. So
 * one walk, depth first, keeps each key's innermost node on the way from the root, and adds the
 * weight of those nodes that no other of their key encloses.
 */
public final class Costs {
  private static final class Cost {
    final Weight self = new Weight();
    final Weight total = new Weight();
    int first = NONE;
    int open = NONE;
  }

  private final CallTree tree;
  private final Weight whole = new Weight();
  private final IntArrayList keys = new IntArrayList();
  private final int[] firstChild;
  private final int[] nextSibling;
  private final int[] nextOfKey;
  private final int[] enclosing;
  private @Nullable Cost[] costs = new Cost[0];

  Costs(CallTree tree) {
    this.tree = tree;
    firstChild = new int[tree.size()];
    Arrays.fill(firstChild, NONE);
    nextSibling = firstChild.clone();
    nextOfKey = new int[tree.size()];
    enclosing = new int[tree.size()];
    for (int node = tree.size() - 1; node >= 0; node--) {
      int parent = tree.parent(node);
      if (parent != NONE) {
        nextSibling[node] = firstChild[parent];
        firstChild[parent] = node;
      } else {
        tree.addTo(whole, node);
        walk(node);
      }
    }
  }

  /** Of all samples. */
  public Weight whole() {
    return whole;
  }

  /** Those that occur, a callee mostly before its callers. */
  public int[] keys() {
    return keys.toArray();
  }

  /** The same from the greatest self down, and then by total. */
  public int[] bySelf() {
    return IndirectSort.mergesort(
        keys(),
        (a, b) ->
            self(a).period() != self(b).period()
                ? Long.compare(self(b).period(), self(a).period())
                : Long.compare(total(b).period(), total(a).period()));
  }

  public Weight self(int key) {
    return costOf(key).self;
  }

  public Weight total(int key) {
    return costOf(key).total;
  }

  /** The first of the key's calls and endings. Each comes before those that enclose it. */
  public int first(int key) {
    return costOf(key).first;
  }

  public int next(int node) {
    return nextOfKey[node];
  }

  /** The nearest node above this one that has the same key, as in a recursion. */
  public int enclosing(int node) {
    return enclosing[node];
  }

  public int firstChild(int node) {
    return firstChild[node];
  }

  public int nextSibling(int node) {
    return nextSibling[node];
  }

  private void walk(int root) {
    for (int node = root; ; ) {
      enter(node);
      if (firstChild[node] != NONE) {
        node = firstChild[node];
        continue;
      }
      for (leave(node); nextSibling[node] == NONE; leave(node)) {
        if (node == root) {
          return;
        }
        node = tree.parent(node);
      }
      node = nextSibling[node];
    }
  }

  private void enter(int node) {
    if (tree.key(node) != NONE) {
      Cost cost = costOf(tree.key(node));
      enclosing[node] = cost.open;
      cost.open = node;
      nextOfKey[node] = cost.first;
      cost.first = node;
      if (enclosing[node] == NONE) {
        tree.addTo(cost.total, node);
      }
      if (tree.isEnding(node)) {
        tree.addTo(cost.self, node);
      }
    }
  }

  private void leave(int node) {
    if (tree.key(node) != NONE) {
      costOf(tree.key(node)).open = enclosing[node];
      if (nextOfKey[node] == NONE) {
        keys.add(tree.key(node));
      }
    }
  }

  private Cost costOf(int key) {
    if (key >= costs.length) {
      costs = Arrays.copyOf(costs, 2 * key + 1);
    }
    Cost cost = costs[key];
    if (cost == null) {
      cost = new Cost();
      costs[key] = cost;
    }
    return cost;
  }
}
