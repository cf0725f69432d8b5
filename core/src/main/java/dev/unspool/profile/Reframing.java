package dev.unspool.profile;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.stack.SourceFrame;
import java.util.List;
import java.util.function.IntPredicate;

/** Rewrites a profile as it would be if the compiler had inlined other calls. */
public final class Reframing {
  /** A choice among calls, by the numbers of the two {@link Functions}. */
  public interface Calls {
    boolean has(int caller, int callee);
  }

  private Reframing() {}

  /** Gives each inlined copy of these functions a frame of its own, and so its own self. */
  public static Profile outlined(Profile profile, Names names, IntPredicate isOutlined) {
    int[][] pieces = new int[profile.frames().size()][];
    for (int frame = 0; frame < pieces.length; frame++) {
      pieces[frame] = split(frame, names, isOutlined);
    }
    StackTree tree = new StackTree();
    Paths paths = new Paths(profile, tree, frame -> pieces[frame]);
    return profile.rewritten(
        row -> {
          int[] leaf = pieces[profile.leaf(row)];
          int stack = paths.ofStack(StackTree.EMPTY, profile.stack(row));
          return new Profile.Row(profile.labels(row), leaf[leaf.length - 1], stack);
        },
        tree);
  }

  /** Takes out the frames of these calls, so that their self falls to their callers. */
  public static Profile absorbed(Profile profile, Names names, Calls calls) {
    Functions functions = names.functions();
    StackTree tree = new StackTree();
    Paths paths =
        new Paths(
            profile,
            (path, frame) ->
                path != StackTree.EMPTY
                        && calls.has(
                            functions.physical(tree.frame(path)), functions.physical(frame))
                    ? path
                    : tree.push(path, frame));
    return profile.rewritten(
        row -> {
          int leaf = profile.leaf(row);
          int stack = paths.ofStack(StackTree.EMPTY, profile.stack(row));
          boolean isAbsorbed =
              stack != StackTree.EMPTY
                  && calls.has(functions.physical(tree.frame(stack)), functions.physical(leaf));
          return new Profile.Row(profile.labels(row), isAbsorbed ? tree.frame(stack) : leaf, stack);
        },
        tree);
  }

  /** The frames that stand for one, the outermost first. */
  private static int[] split(int frame, Names names, IntPredicate isOutlined) {
    int[] functions = names.functions().of(frame);
    IntArrayList pieces = new IntArrayList(1);
    int start = 0;
    for (int depth = 1; depth < functions.length; depth++) {
      if (isOutlined.test(functions[depth])) {
        pieces.add(piece(frame, names, start, depth));
        start = depth;
      }
    }
    pieces.add(start == 0 ? frame : piece(frame, names, start, functions.length));
    return pieces.toArray();
  }

  private static int piece(int frame, Names names, int fromDepth, int toDepth) {
    FrameTable frames = names.frames();
    List<SourceFrame> all = names.spelledFunctions(frame);
    Naming naming =
        new Naming(
            fromDepth == 0 ? names.of(frame).symbol() : null,
            List.copyOf(all.subList(all.size() - toDepth, all.size() - fromDepth)));
    return frames.named(frames.binary(frame), frames.address(frame), frames.origin(frame), naming);
  }
}
