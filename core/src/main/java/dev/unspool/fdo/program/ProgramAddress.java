package dev.unspool.fdo.program;

/**
 * An address of the program.
 *
 * @param index of the instruction that holds it
 * @param isAligned whether that instruction starts there
 */
public record ProgramAddress(FunctionBlocks function, int index, boolean isAligned) {
  public long address() {
    return function.address(index);
  }

  /** Whether it is where a call in the source leads. */
  public boolean isEntry() {
    return index == 0 && isAligned && !function.isStub() && !function.isFragment();
  }

  /** The start of its instruction. */
  public ProgramAddress instruction() {
    return new ProgramAddress(function, index, true);
  }

  public boolean followsCall() {
    return index > 0 && function.isCall(index - 1);
  }

  public boolean canBranch() {
    return isAligned && function.canBranch(index);
  }

  public boolean isBeside(ProgramAddress other) {
    return function.start == other.function.start;
  }
}
