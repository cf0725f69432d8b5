package dev.unspool.exchange;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;

/**
 * A profile's stacks with other numbers, such as those of functions, in the place of each frame.
 */
public final class Paths {
  private static final int UNSEEN = -2;

  private final Profile profile;
  private final IntUnaryOperator functionOf;
  private final IntFunction<int[]> steps;
  private final StackTree tree;
  private final int root;
  private final PagedInts ofStack;
  private final IntArrayList unseen = new IntArrayList();

  /** Paths of functions. */
  public Paths(Profile profile, Functions functions) {
    this(profile, functions, functions::of);
  }

  /** {@code steps} gives the numbers that stand for a frame, the outermost first. */
  public Paths(Profile profile, Functions functions, IntFunction<int[]> steps) {
    this(profile, frame -> functions.of(frame)[0], steps, new StackTree(), StackTree.EMPTY);
  }

  /**
   * Paths below a root in a tree that others share.
   *
   * @param functionOf is equal for the frames of one physical function
   */
  public Paths(
      Profile profile,
      IntUnaryOperator functionOf,
      IntFunction<int[]> steps,
      StackTree tree,
      int root) {
    this.profile = profile;
    this.functionOf = functionOf;
    this.steps = steps;
    this.tree = tree;
    this.root = root;
    ofStack = new PagedInts(profile.stacks().size(), UNSEEN);
  }

  /** It holds the paths that were asked for, and their callers. */
  public StackTree tree() {
    return tree;
  }

  /** A row's path, which ends in the sampled function even where its chain does not. */
  public int of(int row) {
    int stack = profile.stack(row);
    int leaf = profile.leaf(row);
    int path = ofStack(stack);
    boolean reachesLeaf =
        stack != StackTree.EMPTY
            && functionOf.applyAsInt(profile.stacks().frame(stack)) == functionOf.applyAsInt(leaf);
    return reachesLeaf ? path : extend(path, leaf);
  }

  /** The outermost first. */
  public int[] steps(int path) {
    int depth = 0;
    for (int at = path; at != StackTree.EMPTY; at = tree.caller(at)) {
      depth++;
    }
    int[] all = new int[depth];
    for (int at = path; at != StackTree.EMPTY; at = tree.caller(at)) {
      all[--depth] = tree.frame(at);
    }
    return all;
  }

  private int ofStack(int stack) {
    int at = stack;
    for (; at != StackTree.EMPTY && ofStack.get(at) == UNSEEN; at = profile.stacks().caller(at)) {
      unseen.add(at);
    }
    int path = at == StackTree.EMPTY ? root : ofStack.get(at);
    while (!unseen.isEmpty()) {
      int next = unseen.removeLast();
      path = extend(path, profile.stacks().frame(next));
      ofStack.set(next, path);
    }
    return path;
  }

  private int extend(int callers, int frame) {
    int path = callers;
    for (int step : steps.apply(frame)) {
      path = tree.push(path, step);
    }
    return path;
  }
}
