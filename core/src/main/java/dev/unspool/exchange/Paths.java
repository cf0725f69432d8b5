package dev.unspool.exchange;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import java.util.function.IntFunction;

/**
 * A profile's stacks with other numbers, such as those of functions, in the place of each frame.
 */
public final class Paths {
  private static final int UNSEEN = -2;

  private final Profile profile;
  private final Functions functions;
  private final IntFunction<int[]> steps;
  private final StackTree tree = new StackTree();
  private final IntIntHashMap ofStack = new IntIntHashMap();
  private final IntArrayList unseen = new IntArrayList();

  /** Paths of functions. */
  public Paths(Profile profile, Functions functions) {
    this(profile, functions, functions::of);
  }

  /** {@code steps} gives the numbers that stand for a frame, the outermost first. */
  public Paths(Profile profile, Functions functions, IntFunction<int[]> steps) {
    this.profile = profile;
    this.functions = functions;
    this.steps = steps;
    ofStack.put(StackTree.EMPTY, StackTree.EMPTY);
  }

  /** It holds the paths that were asked for, and their callers. */
  public StackTree tree() {
    return tree;
  }

  /** A row's path, which ends in the sampled function even where its chain does not. */
  public int of(int row) {
    int stack = profile.stack(row);
    int leaf = profile.leaf(row);
    boolean reachesLeaf =
        stack != StackTree.EMPTY
            && functions.of(profile.stacks().frame(stack))[0] == functions.of(leaf)[0];
    return reachesLeaf ? ofStack(stack) : extend(ofStack(stack), leaf);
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
    int path;
    for (int at = stack; (path = ofStack.getOrDefault(at, UNSEEN)) == UNSEEN; ) {
      unseen.add(at);
      at = profile.stacks().caller(at);
    }
    while (!unseen.isEmpty()) {
      int next = unseen.removeLast();
      path = extend(path, profile.stacks().frame(next));
      ofStack.put(next, path);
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
