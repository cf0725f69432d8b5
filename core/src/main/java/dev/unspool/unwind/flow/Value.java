package dev.unspool.unwind.flow;

import dev.unspool.isa.Architecture;
import org.jspecify.annotations.Nullable;

/** A number that is not known, plus one that is. */
record Value(Value.Root root, long offset) {
  /**
   * What a register held where the analysis began, or what memory held at an address, or neither.
   * Two roots are equal only if they are the same object.
   */
  static final class Root {
    final int register;
    final @Nullable Value address;

    Root(int register, @Nullable Value address) {
      this.register = register;
      this.address = address;
    }
  }

  private static final Root ZERO = new Root(Architecture.NO_REGISTER, null);

  static Value initial(int register) {
    return new Value(new Root(register, null), 0);
  }

  static Value unknown() {
    return initial(Architecture.NO_REGISTER);
  }

  static Value constant(long number) {
    return new Value(ZERO, number);
  }

  static Value storedAt(Value address) {
    return new Value(new Root(Architecture.NO_REGISTER, address), 0);
  }

  Value plus(long amount) {
    return amount == 0 ? this : new Value(root, offset + amount);
  }

  boolean isConstant() {
    return root == ZERO;
  }

  /** Whether this is a register's first value plus {@link #offset}. */
  boolean isFromRegister() {
    return root.register != Architecture.NO_REGISTER;
  }

  boolean isInitial(int register) {
    return root.register == register && offset == 0;
  }

  boolean is(Value other) {
    return root == other.root && offset == other.offset;
  }

  /** The address that this value was loaded from, if it has not been changed since. */
  @Nullable Value slot() {
    return offset == 0 ? root.address : null;
  }
}
