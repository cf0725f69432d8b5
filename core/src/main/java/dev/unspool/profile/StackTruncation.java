package dev.unspool.profile;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;

/** Does to stacks that are ready-made what {@link StackOptions} do to those being built. */
public final class StackTruncation {
  private final Profile profile;
  private final StackOptions options;
  private final StackTree stacks = new StackTree();
  private final IntArrayList path = new IntArrayList();

  private StackTruncation(Profile profile, StackOptions options) {
    this.profile = profile;
    this.options = options;
  }

  public static Profile of(Profile profile, StackOptions options) {
    if (options.maxDepth() == StackOptions.UNLIMITED && !options.strict()) {
      return profile;
    }
    StackTruncation truncation = new StackTruncation(profile, options);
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
                endingIn(End.MAX_STACK, profile.labels(row)), profile.leaf(row), StackTree.EMPTY),
        new StackTree());
  }

  private static Profile.Labels endingIn(End end, Profile.Labels labels) {
    return new Profile.Labels(labels.event(), labels.task(), labels.cpu(), end, labels.unwound());
  }

  private Profile.Row shorten(int row) {
    Profile.Labels labels = profile.labels(row);
    End end = labels.end();
    path.clear();
    for (int at = profile.stack(row); at != StackTree.EMPTY; at = profile.stacks().caller(at)) {
      int frame = profile.stacks().frame(at);
      Origin origin = profile.frames().origin(frame);
      if (path.size() == options.maxDepth()) {
        end = End.MAX_STACK;
        break;
      } else if (options.strict() && origin.isInferred()) {
        end = origin.endWithout();
        break;
      }
      path.add(frame);
    }
    int stack = StackTree.EMPTY;
    for (int i = path.size() - 1; i >= 0; i--) {
      stack = stacks.push(stack, path.get(i));
    }
    return new Profile.Row(endingIn(end, labels), profile.leaf(row), stack);
  }
}
