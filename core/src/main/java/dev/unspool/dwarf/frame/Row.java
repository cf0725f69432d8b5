package dev.unspool.dwarf.frame;

import org.jspecify.annotations.Nullable;

/**
 * How to get from one instruction's frame to its caller's. Every kind of unwind table lowers to
 * this. Registers have their DWARF numbers, and one without a rule keeps its value.
 */
public final class Row {
  /** Rules for higher numbers, which are vector and control registers, are dropped. */
  public static final int REGISTERS = 32;

  /** The row of a frame that has no caller. */
  public static final Row OUTERMOST = new Builder().build(RegisterRule.UNDEFINED, false);

  private final RegisterRule cfa;
  private final RegisterRule returnAddress;
  private final boolean isSignalFrame;
  private final int ruled;
  private final RegisterRule[] rules;

  private Row(Builder from, RegisterRule returnAddress, boolean isSignalFrame) {
    this.cfa = from.cfa;
    this.returnAddress = returnAddress;
    this.isSignalFrame = isSignalFrame;
    ruled = from.ruled;
    rules = new RegisterRule[Integer.bitCount(ruled)];
    for (int i = 0, left = ruled; left != 0; left &= left - 1) {
      rules[i++] = from.rules[Integer.numberOfTrailingZeros(left)];
    }
  }

  public RegisterRule cfa() {
    return cfa;
  }

  public RegisterRule returnAddress() {
    return returnAddress;
  }

  public boolean isOutermost() {
    return returnAddress.base() == RegisterRule.Base.NONE;
  }

  /** True when the "return address" is an instruction that was interrupted and has yet to run. */
  public boolean isSignalFrame() {
    return isSignalFrame;
  }

  /** A bit for each register that has a rule. */
  public int ruled() {
    return ruled;
  }

  public @Nullable RegisterRule rule(int register) {
    int bit = 1 << register;
    return (ruled & bit) == 0 ? null : rules[Integer.bitCount(ruled & (bit - 1))];
  }

  /** A row in the making. */
  public static final class Builder {
    private RegisterRule cfa = RegisterRule.UNDEFINED;
    private int ruled;
    private RegisterRule[] rules = {};

    /** Most copies change only the CFA, so they share the rules until one of those changes. */
    private boolean ownsRules;

    public RegisterRule cfa() {
      return cfa;
    }

    public Builder cfa(RegisterRule location) {
      cfa = location;
      return this;
    }

    public @Nullable RegisterRule rule(long register) {
      return isKept(register) && (ruled >>> register & 1) != 0 ? rules[(int) register] : null;
    }

    /** Without a location, the register keeps its value. */
    public Builder rule(long register, @Nullable RegisterRule location) {
      if (isKept(register) && location != null) {
        if (!ownsRules) {
          RegisterRule[] own = new RegisterRule[REGISTERS];
          System.arraycopy(rules, 0, own, 0, rules.length);
          rules = own;
          ownsRules = true;
        }
        rules[(int) register] = location;
        ruled |= 1 << register;
      } else if (isKept(register)) {
        ruled &= ~(1 << register);
      }
      return this;
    }

    public Row build(RegisterRule returnAddress, boolean isSignalFrame) {
      return new Row(this, returnAddress, isSignalFrame);
    }

    /** The row whose return address is the caller's value of this register. */
    public Row returningBy(int register, boolean isSignalFrame) {
      RegisterRule rule = rule(register);
      return build(rule == null ? RegisterRule.registerPlus(register, 0) : rule, isSignalFrame);
    }

    Builder copy() {
      Builder copy = new Builder();
      copy.cfa = cfa;
      copy.ruled = ruled;
      copy.rules = rules;
      ownsRules = false;
      return copy;
    }

    private static boolean isKept(long register) {
      return register >= 0 && register < REGISTERS;
    }
  }
}
