package dev.unspool.profile;

import com.carrotsearch.hppc.IntArrayList;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;

/**
 * Maps a profile's stacks into another tree, such as one of functions. Only the stacks that are
 * asked for are taken over, and a caller that several share is mapped once.
 */
public final class Paths {
  /** Lets a root be {@link StackTree#EMPTY}, and 0 stand for a stack that was not mapped yet. */
  private static final int ROOT_BIAS = 2;

  private final Profile profile;
  private final IntBinaryOperator step;

  /** For each stack, the root below which it was last put, and its path there. */
  private final PagedInts known = new PagedInts();

  private final IntArrayList pending = new IntArrayList();

  /** {@code step} takes a path and a frame that it calls to the path that ends in that frame. */
  public Paths(Profile profile, IntBinaryOperator step) {
    this.profile = profile;
    this.step = step;
  }

  /** {@code labels} gives the nodes that stand for a frame in the tree, the outermost first. */
  public Paths(Profile profile, StackTree tree, IntFunction<int[]> labels) {
    this(profile, (path, frame) -> tree.push(path, labels.apply(frame)));
  }

  /** Into a tree of functions, in which {@code labelOf} gives each its number. */
  public Paths(Profile profile, Functions functions, StackTree tree, IntUnaryOperator labelOf) {
    this(
        profile,
        (caller, frame) -> {
          int path = caller;
          for (int function : functions.of(frame)) {
            path = tree.push(path, labelOf.applyAsInt(function));
          }
          return path;
        });
  }

  public int ofStack(int root, int stack) {
    StackTree stacks = profile.stacks();
    int at = stack;
    for (; at != StackTree.EMPTY && known.get(2 * at) != root + ROOT_BIAS; at = stacks.caller(at)) {
      pending.add(at);
    }
    int path = at == StackTree.EMPTY ? root : known.get(2 * at + 1);
    while (!pending.isEmpty()) {
      int next = pending.removeLast();
      path = step.applyAsInt(path, stacks.frame(next));
      known.set(2 * next, root + ROOT_BIAS);
      known.set(2 * next + 1, path);
    }
    return path;
  }

  /** A row's path, which ends in the sampled function even where its chain does not. */
  public int ofRow(int root, int row, Functions functions) {
    int stack = profile.stack(row);
    int leaf = profile.leaf(row);
    int path = ofStack(root, stack);
    boolean reachesLeaf =
        stack != StackTree.EMPTY
            && functions.physical(profile.stacks().frame(stack)) == functions.physical(leaf);
    return reachesLeaf ? path : step.applyAsInt(path, leaf);
  }
}
