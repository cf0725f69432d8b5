package dev.unspool.fdo;

/**
 * An address of the program.
 *
 * @param index of the instruction that holds it
 * @param isAligned whether that instruction starts there
 */
record Place(Function function, int index, boolean isAligned) {
  boolean isEntry() {
    return index == 0 && isAligned;
  }

  boolean canBranch() {
    return isAligned && function.canBranch(index);
  }

  boolean isBeside(Place other) {
    return function.start == other.function.start;
  }
}
