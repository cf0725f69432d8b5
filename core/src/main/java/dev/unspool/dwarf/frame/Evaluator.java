package dev.unspool.dwarf.frame;

/**
 * Finds the values that {@link RegisterRule}s describe. It allocates nothing, and serves one
 * thread.
 */
public final class Evaluator {
  /** The state of a frame. It notes for itself when it is asked for something that it lacks. */
  public interface Frame {
    long register(int number);

    long memory(long address, int size);

    /** The rule asks for a lost value or cannot be evaluated. */
    void reject();
  }

  private static final int MAX_DEPTH = 64;
  private static final int MAX_STEPS = 1000;

  private static final int DROP = 0x13;
  private static final int SWAP = 0x16;
  private static final int ROTATE = 0x17;
  private static final int ABS = 0x19;
  private static final int AND = 0x1a;
  private static final int DIVIDE = 0x1b;
  private static final int MINUS = 0x1c;
  private static final int MODULO = 0x1d;
  private static final int MULTIPLY = 0x1e;
  private static final int NEGATE = 0x1f;
  private static final int NOT = 0x20;
  private static final int OR = 0x21;
  private static final int PLUS = 0x22;
  private static final int SHIFT_LEFT = 0x24;
  private static final int SHIFT_RIGHT = 0x25;
  private static final int SHIFT_RIGHT_SIGNED = 0x26;
  private static final int XOR = 0x27;
  private static final int EQUAL = 0x29;
  private static final int AT_LEAST = 0x2a;
  private static final int GREATER = 0x2b;
  private static final int AT_MOST = 0x2c;
  private static final int LESS = 0x2d;
  private static final int UNEQUAL = 0x2e;
  private static final int NOP = 0x96;

  private final Frame frame;
  private final long[] stack = new long[MAX_DEPTH];
  private int depth;
  private int unusedBits;

  public Evaluator(Frame frame) {
    this.frame = frame;
  }

  /** The location's value, or its address if it is in memory. */
  public long sum(RegisterRule location, long cfa) {
    Expression expression = location.expression();
    if (expression != null) {
      return evaluate(expression, cfa);
    }
    if (location.base() == RegisterRule.Base.REGISTER) {
      return frame.register(location.register()) + location.offset();
    }
    return location.base() == RegisterRule.Base.CFA ? cfa + location.offset() : rejected();
  }

  private long evaluate(Expression expression, long cfa) {
    unusedBits = Long.SIZE - Byte.SIZE * expression.wordSize;
    depth = 0;
    push(cfa);
    for (int next = 0, steps = 0; next < expression.length(); steps++) {
      if (steps == MAX_STEPS) {
        return rejected();
      }
      int at = next++;
      long operand = expression.operands[at];
      switch (expression.operators[at]) {
        case Expression.CONSTANT -> push(operand);
        case Expression.REGISTER -> push(frame.register(expression.registers[at]) + operand);
        case Expression.DEREF_SIZE -> push(frame.memory(unsigned(pop()), (int) operand));
        case Expression.PLUS_CONSTANT -> push(pop() + operand);
        case Expression.PICK ->
            push(operand < depth ? stack[depth - 1 - (int) operand] : rejected());
        case Expression.SKIP -> next = (int) operand;
        case Expression.BRANCH -> next = pop() != 0 ? (int) operand : next;
        default -> operate(expression.operators[at]);
      }
    }
    return unsigned(pop());
  }

  private void operate(int operator) {
    if (operator == NOP) {
      return;
    }
    long top = pop();
    switch (operator) {
      case DROP -> {}
      case ABS -> push(top < 0 ? -top : top);
      case NEGATE -> push(-top);
      case NOT -> push(~top);
      case SWAP -> {
        long second = pop();
        push(top);
        push(second);
      }
      case ROTATE -> {
        long second = pop();
        long third = pop();
        push(top);
        push(third);
        push(second);
      }
      default -> push(combine(operator, pop(), top));
    }
  }

  private long combine(int operator, long left, long right) {
    boolean shiftsOut = right < 0 || right >= Long.SIZE;
    return switch (operator) {
      case AND -> left & right;
      case OR -> left | right;
      case XOR -> left ^ right;
      case PLUS -> left + right;
      case MINUS -> left - right;
      case MULTIPLY -> left * right;
      case DIVIDE -> right == 0 ? rejected() : left / right;
      case MODULO ->
          right == 0 ? rejected() : Long.remainderUnsigned(unsigned(left), unsigned(right));
      case SHIFT_LEFT -> shiftsOut ? 0 : left << right;
      case SHIFT_RIGHT -> shiftsOut ? 0 : unsigned(left) >>> right;
      case SHIFT_RIGHT_SIGNED -> left >> (shiftsOut ? Long.SIZE - 1 : right);
      case EQUAL -> left == right ? 1 : 0;
      case UNEQUAL -> left != right ? 1 : 0;
      case AT_LEAST -> left >= right ? 1 : 0;
      case GREATER -> left > right ? 1 : 0;
      case AT_MOST -> left <= right ? 1 : 0;
      case LESS -> left < right ? 1 : 0;
      default -> rejected();
    };
  }

  /** Values have the size of an address, and are kept with their sign extended. */
  private void push(long value) {
    if (depth == MAX_DEPTH) {
      frame.reject();
    } else {
      stack[depth++] = value << unusedBits >> unusedBits;
    }
  }

  private long pop() {
    return depth == 0 ? rejected() : stack[--depth];
  }

  private long unsigned(long value) {
    return value << unusedBits >>> unusedBits;
  }

  private long rejected() {
    frame.reject();
    return 0;
  }
}
