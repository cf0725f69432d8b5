package dev.unspool.unwind.flow;

import dev.unspool.isa.Instruction;

/**
 * Finds how many bytes of its arguments a function pops as it returns. On i386 one does that if it
 * returns a struct, or is {@code stdcall}.
 */
final class PopSearch extends Explorer {
  private int popped;

  PopSearch(Analyser analyser) {
    super(analyser, Analyser.MAX_DOUBTFUL);
  }

  int poppedFrom(long entry) {
    explore(new Path(architecture, entry));
    return popped;
  }

  /** Its own calls are not entered, since one of them may lead here again. */
  @Override
  void passCall(Path path, Instruction call) {}

  @Override
  boolean comesBack(Instruction call) {
    return true;
  }

  @Override
  boolean visit(Path path, Instruction instruction) {
    return true;
  }

  @Override
  void leave(Path path, Instruction last) {
    if (last.flow() == Instruction.Flow.RETURN) {
      popped = last.poppedArguments();
      budget = 0;
    }
  }
}
