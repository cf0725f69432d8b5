package dev.unspool.profile;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;

/**
 * Samples in a tree of calls, from which {@link Costs} are taken. Its user says what a call is, and
 * under which <em>key</em> each is counted: a function, a row of a table, a line. Each group of
 * samples has a root. The samples lie in <em>endings</em>: leaves that stand for no call, and have
 * the key whose own cost they are.
 *
 * <p>A node's number is greater than its parent's, so sums need no recursion.
 */
public final class CallTree {
  /** No node, call or key. */
  public static final int NONE = StackTree.EMPTY;

  /** An ending's label is this less its key, and so negative even without one. */
  private static final int ENDING = NONE - 1;

  private final Profile profile;
  private final StackTree nodes = new StackTree();
  private final Paths paths;
  private final IntBinaryOperator keyOf;
  private final IntArrayList keys = new IntArrayList();
  private final LongArrayList periods = new LongArrayList();
  private final LongArrayList counts = new LongArrayList();
  private final DoubleArrayList squares = new DoubleArrayList();

  /**
   * @param calls gives those of a frame, the outermost first
   * @param keyOf takes a group and a call to their key
   */
  public CallTree(Profile profile, IntFunction<int[]> calls, IntBinaryOperator keyOf) {
    this.profile = profile;
    this.keyOf = keyOf;
    paths = new Paths(profile, nodes, calls);
  }

  /** Of functions. A sample is the own cost of its frame's {@link Functions#owner}. */
  public static CallTree of(
      Profile profile, int[] rows, Functions functions, IntUnaryOperator keyOf) {
    CallTree tree =
        new CallTree(profile, functions::of, (_, function) -> keyOf.applyAsInt(function));
    for (int row : rows) {
      int path = tree.paths.ofRow(tree.root(0), row, functions);
      int key = keyOf.applyAsInt(functions.owner(profile.leaf(row)));
      tree.add(tree.ending(0, path, key), row);
    }
    return tree;
  }

  /** Adds a row's samples. {@code top} is a call to put above their stack, or {@link #NONE}. */
  public void add(int group, int top, int stack, int key, int row) {
    add(ending(group, top, stack, key), row);
  }

  /** The same for samples that are to weigh something other than their period. */
  public void addWeight(int group, int top, int stack, int key, long weight) {
    int ending = ending(group, top, stack, key);
    periods.buffer[ending] += weight;
  }

  private int ending(int group, int top, int stack, int key) {
    int base = top == NONE ? root(group) : nodes.push(root(group), top);
    return ending(group, paths.ofStack(base, stack), key);
  }

  /** Adds one event that has no stack, such as a branch. */
  public void count(int group, int key) {
    int ending = ending(group, root(group), key);
    periods.buffer[ending]++;
    counts.buffer[ending]++;
  }

  /** Ends the adding, and gives each node the weight of all below it. */
  public Costs sum() {
    for (int node = size() - 1; node >= 0; node--) {
      int parent = parent(node);
      if (parent != NONE) {
        periods.buffer[parent] += periods.buffer[node];
        counts.buffer[parent] += counts.buffer[node];
        squares.buffer[parent] += squares.buffer[node];
      }
    }
    return new Costs(this);
  }

  public int size() {
    return keys.size();
  }

  public int root(int group) {
    return nodes.push(NONE, group);
  }

  public int parent(int node) {
    return nodes.caller(node);
  }

  public boolean isEnding(int node) {
    return nodes.frame(node) < 0;
  }

  /** Of a node that is neither root nor ending. */
  public int call(int node) {
    return nodes.frame(node);
  }

  public int key(int node) {
    return keys.buffer[node];
  }

  public long period(int node) {
    return periods.buffer[node];
  }

  public long count(int node) {
    return counts.buffer[node];
  }

  void addTo(Weight weight, int node) {
    weight.add(counts.buffer[node], periods.buffer[node], squares.buffer[node]);
  }

  private void add(int ending, int row) {
    periods.buffer[ending] += profile.period(row);
    counts.buffer[ending] += profile.samples(row);
    squares.buffer[ending] += profile.squares(row);
  }

  /** Also gives the nodes that are new their keys. */
  private int ending(int group, int path, int key) {
    int ending = nodes.push(path, ENDING - key);
    for (int node = size(); node < nodes.size(); node++) {
      keys.add(
          node == ending ? key : parent(node) == NONE ? NONE : keyOf.applyAsInt(group, call(node)));
      periods.add(0);
      counts.add(0);
      squares.add(0);
    }
    return ending;
  }
}
