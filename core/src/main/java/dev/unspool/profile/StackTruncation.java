package dev.unspool.profile;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;
import dev.unspool.stack.SampledStack;

/** Shortens stacks that are ready-made, as the pipeline does to those that it builds. */
public final class StackTruncation {
  private final Profile profile;
  private final int maxDepth;
  private final boolean isStrict;
  private final StackTree stacks = new StackTree();
  private final IntArrayList path = new IntArrayList();

  private StackTruncation(Profile profile, int maxDepth, boolean isStrict) {
    this.profile = profile;
    this.maxDepth = maxDepth;
    this.isStrict = isStrict;
  }

  /** A strict stack ends before its first inferred frame. */
  public static Profile of(Profile profile, int maxDepth, boolean isStrict) {
    if (maxDepth == SampledStack.MAX_DEPTH && !isStrict) {
      return profile;
    }
    StackTruncation truncation = new StackTruncation(profile, maxDepth, isStrict);
    return profile.rewritten(truncation::shorten, truncation.stacks);
  }

  /** Whether {@link #toLeaves} would take anything away. */
  public static boolean hasCallers(Profile profile) {
    for (int row = 0; row < profile.rowCount(); row++) {
      int stack = profile.stack(row);
      if (stack != StackTree.EMPTY && profile.stacks().caller(stack) != StackTree.EMPTY) {
        return true;
      }
    }
    return false;
  }

  /** As if it had been recorded without call chains. */
  public static Profile toLeaves(Profile profile) {
    return profile.rewritten(
        row ->
            new Profile.Row(
                profile.labels(row).endingIn(End.MAX_STACK), profile.leaf(row), StackTree.EMPTY),
        new StackTree());
  }

  private Profile.Row shorten(int row) {
    Profile.Labels labels = profile.labels(row);
    End end = labels.end();
    path.clear();
    for (int at = profile.stack(row); at != StackTree.EMPTY; at = profile.stacks().caller(at)) {
      int frame = profile.stacks().frame(at);
      Origin origin = profile.frames().origin(frame);
      if (path.size() == maxDepth) {
        end = End.MAX_STACK;
        break;
      } else if (isStrict && origin.isInferred()) {
        end = origin.endWithout();
        break;
      }
      path.add(frame);
    }
    int stack = StackTree.EMPTY;
    for (int i = path.size() - 1; i >= 0; i--) {
      stack = stacks.push(stack, path.get(i));
    }
    return new Profile.Row(labels.endingIn(end), profile.leaf(row), stack);
  }
}
