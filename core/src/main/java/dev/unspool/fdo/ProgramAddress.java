package dev.unspool.fdo;

/**
 * An address of the program.
 *
 * @param index of the instruction that holds it
 * @param isAligned whether that instruction starts there
 */
record ProgramAddress(FunctionBlocks function, int index, boolean isAligned) {
  boolean isEntry() {
    return index == 0 && isAligned;
  }

  boolean canBranch() {
    return isAligned && function.canBranch(index);
  }

  boolean isBeside(ProgramAddress other) {
    return function.start == other.function.start;
  }
}
