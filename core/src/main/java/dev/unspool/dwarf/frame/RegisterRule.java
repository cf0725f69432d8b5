package dev.unspool.dwarf.frame;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How to find a value of the caller: a base plus an offset, or the word stored at that sum. */
public record RegisterRule(
    Base base, int register, long offset, boolean inMemory, @Nullable Expression expression) {
  public enum Base {
    /** The value is lost. */
    NONE,
    /** The canonical frame address, which as a rule is the caller's stack pointer. */
    CFA,
    REGISTER,
    EXPRESSION
  }

  public static final RegisterRule UNDEFINED = new RegisterRule(Base.NONE, 0, 0, false, null);

  public static RegisterRule atCfa(long offset) {
    return new RegisterRule(Base.CFA, 0, offset, true, null);
  }

  public static RegisterRule cfaPlus(long offset) {
    return new RegisterRule(Base.CFA, 0, offset, false, null);
  }

  public static RegisterRule atRegister(int register, long offset) {
    return new RegisterRule(Base.REGISTER, register, offset, true, null);
  }

  public static RegisterRule registerPlus(int register, long offset) {
    return new RegisterRule(Base.REGISTER, register, offset, false, null);
  }

  static RegisterRule of(Expression expression, boolean inMemory) {
    return new RegisterRule(Base.EXPRESSION, 0, 0, inMemory, expression);
  }

  public boolean isAtCfa() {
    return base == Base.CFA && inMemory;
  }

  /** True when the value is this register's plus {@link #offset}. */
  public boolean countsFrom(int wanted) {
    return base == Base.REGISTER && register == wanted && !inMemory;
  }

  // Spelled out, since a record's own are generated on first use, which takes some 50 ms.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RegisterRule rule
        && base == rule.base
        && register == rule.register
        && offset == rule.offset
        && inMemory == rule.inMemory
        && Objects.equals(expression, rule.expression);
  }

  @Override
  public int hashCode() {
    return Objects.hash(base, register, offset, inMemory, expression);
  }
}
