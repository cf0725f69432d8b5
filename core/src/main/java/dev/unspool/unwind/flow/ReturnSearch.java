package dev.unspool.unwind.flow;

import dev.unspool.isa.Instruction;

/** Finds out whether any way leads from an address out of its function. */
final class ReturnSearch extends Explorer {
  private static final int MAX_INSTRUCTIONS = 400;

  private final int depth;
  private boolean leaves;

  /** {@code depth} counts the calls that have been entered to get here. */
  ReturnSearch(Analyser analyser, int depth) {
    super(analyser, MAX_INSTRUCTIONS);
    this.depth = depth;
  }

  /** True also where the search runs out of instructions. */
  boolean mayReturnFrom(long address) {
    explore(new Path(architecture, address));
    return leaves || budget <= 0;
  }

  @Override
  boolean comesBack(Instruction call) {
    return !leaves && analyser.mayReturn(call, depth + 1);
  }

  @Override
  boolean visit(Path path, Instruction instruction) {
    return !leaves;
  }

  @Override
  void leave(Path path, Instruction last) {
    leaves = true;
  }
}
