package dev.unspool.perfdata.trace;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import java.nio.ByteBuffer;
import java.util.function.LongBinaryOperator;

/**
 * An expression of a {@code print fmt}, to be evaluated on a sample's raw bytes. Used as what it is
 * not, it throws {@link Malformed}.
 */
interface Term {
  long number(ByteBuffer raw);

  /** Whether it has an unsigned type of 64 bits, which decides how it compares and divides. */
  default boolean isUnsignedLong() {
    return false;
  }

  /** Appends the string that it stands for. False if it is a number, which may point at one. */
  default boolean text(ByteBuffer raw, StringBuilder out) {
    return false;
  }

  /** The bytes of the array that it stands for. */
  default Cursor bytes(ByteBuffer raw) {
    throw new Malformed("a number is used as an array");
  }

  /** A term that is a string alone. */
  interface Words extends Term {
    void append(ByteBuffer raw, StringBuilder out);

    @Override
    default long number(ByteBuffer raw) {
      return 1; // as a pointer it is not null
    }

    @Override
    default boolean text(ByteBuffer raw, StringBuilder out) {
      append(raw, out);
      return true;
    }
  }

  record Literal(String value) implements Words {
    @Override
    public void append(ByteBuffer raw, StringBuilder out) {
      out.append(value);
    }
  }

  /** One that is not known is a name that only the kernel's compiler knew. perf takes it for 0. */
  record Constant(long value, boolean isKnown) implements Term {
    @Override
    public long number(ByteBuffer raw) {
      return value;
    }
  }

  record Operation(Term left, LongBinaryOperator operator, Term right, boolean isUnsignedLong)
      implements Term {
    @Override
    public long number(ByteBuffer raw) {
      return operator.applyAsLong(left.number(raw), right.number(raw));
    }
  }

  record Choice(Term condition, Term ifTrue, Term ifFalse) implements Term {
    private Term chosen(ByteBuffer raw) {
      return condition.number(raw) != 0 ? ifTrue : ifFalse;
    }

    @Override
    public long number(ByteBuffer raw) {
      return chosen(raw).number(raw);
    }

    @Override
    public boolean text(ByteBuffer raw, StringBuilder out) {
      return chosen(raw).text(raw, out);
    }

    @Override
    public Cursor bytes(ByteBuffer raw) {
      return chosen(raw).bytes(raw);
    }
  }

  /** A value cut to {@code size} bytes and widened again, as a cast or a conversion does. */
  static long narrow(long value, int size, boolean isSigned) {
    int unused = 64 - 8 * size;
    return isSigned ? value << unused >> unused : value << unused >>> unused;
  }
}
