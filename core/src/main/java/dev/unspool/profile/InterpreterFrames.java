package dev.unspool.profile;

import dev.unspool.stack.Language;
import java.util.BitSet;

/**
 * Takes the interpreter's own frames out of the stacks that have Python's, so that their cost falls
 * to the lines that cause it. Extensions, other libraries and the kernel stay. So does a program
 * that has the interpreter linked into it.
 */
public final class InterpreterFrames {
  private final Profile profile;
  private final BitSet python = new BitSet();
  private final BitSet interpreter = new BitSet();
  private final StackTree folded = new StackTree();

  private InterpreterFrames(Profile profile) {
    this.profile = profile;
  }

  public static Profile folded(Profile profile) {
    return new InterpreterFrames(profile).fold();
  }

  private Profile fold() {
    FrameTable frames = profile.frames();
    for (int frame = 0; frame < frames.size(); frame++) {
      python.set(frame, frames.binary(frame).name().equals(Language.PYTHON.mappingName()));
    }
    if (python.isEmpty()) {
      return profile;
    }
    for (int frame = 0; frame < frames.size(); frame++) {
      interpreter.set(frame, Language.isPython(frames.binary(frame).name()));
    }
    return profile.rewritten(this::fold, folded);
  }

  private Profile.Row fold(int row) {
    int[] path = profile.stacks().frames(profile.stack(row));
    boolean hasPython = false;
    for (int frame : path) {
      hasPython |= python.get(frame);
    }
    int stack = StackTree.EMPTY;
    for (int frame : path) {
      stack = hasPython && interpreter.get(frame) ? stack : folded.push(stack, frame);
    }
    int leaf = profile.leaf(row);
    return new Profile.Row(
        profile.labels(row),
        hasPython && interpreter.get(leaf) ? folded.frame(stack) : leaf,
        stack);
  }
}
