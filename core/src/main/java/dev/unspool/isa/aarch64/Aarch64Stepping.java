package dev.unspool.isa.aarch64;

import static dev.unspool.isa.Bits.field;
import static dev.unspool.isa.Bits.isSet;
import static dev.unspool.isa.Bits.signed;

import dev.unspool.isa.Code;
import dev.unspool.isa.Emulator;
import dev.unspool.isa.Memory;
import dev.unspool.isa.Stepping;
import dev.unspool.isa.Transfer;
import dev.unspool.isa.Transfer.Kind;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** aarch64. A stop clears the exclusive monitor, so an exclusive pair counts as one instruction. */
public final class Aarch64Stepping implements Stepping {
  // Words of user_pt_regs.

  private static final int FP = 29;
  private static final int LR = 30;
  private static final int SP = 31;
  private static final int PC = 32;
  private static final int FLAGS = 33;

  private static final int ZERO_REGISTER = 31;
  private static final int SIZE = 4;
  private static final long ADDRESS_BITS = (1L << 48) - 1;

  /** The architecture promises progress only to pairs that lie within 128 bytes. */
  private static final int LONGEST_PAIR = 128;

  @Override
  public int registersSize() {
    return 8 * (FLAGS + 1);
  }

  @Override
  public int floatsSize() {
    return 0;
  }

  @Override
  public long pc(ByteBuffer registers) {
    return registers.getLong(8 * PC);
  }

  @Override
  public long sp(ByteBuffer registers) {
    return registers.getLong(8 * SP);
  }

  @Override
  public long fp(ByteBuffer registers) {
    return registers.getLong(8 * FP);
  }

  @Override
  public long sampled(ByteBuffer registers, int bit) {
    return bit <= PC ? registers.getLong(8 * bit) : -1;
  }

  @Override
  public ByteBuffer registersAt(long pc, long sp) {
    byte[] unknown = new byte[registersSize()];
    Arrays.fill(unknown, (byte) -1);
    return ByteBuffer.wrap(unknown)
        .order(ByteOrder.nativeOrder())
        .putLong(8 * PC, pc)
        .putLong(8 * SP, sp);
  }

  @Override
  public long plain(long pointer) {
    return pointer & ADDRESS_BITS;
  }

  @Override
  public boolean stepsPastBreakpoints() {
    return true;
  }

  @Override
  public int breakpointLength() {
    return SIZE;
  }

  @Override
  public Transfer decode(Code code, long address) {
    int word = code.s32(address);
    return isExclusive(word) && isLoad(word) ? pair(code, address) : single(word, address);
  }

  private static Transfer single(int word, long address) {
    Kind kind = Kind.NONE;
    long words = 0;
    if ((word & 0x7c00_0000) == 0x1400_0000) { // b and bl
      kind = word < 0 ? Kind.CALL : Kind.JUMP;
      words = signed(word, 25, 0);
    } else if (testsFlags(word) || testsZero(word)) {
      kind = Kind.CONDITIONAL;
      words = signed(word, 23, 5);
    } else if ((word & 0x7e00_0000) == 0x3600_0000) { // tbz and tbnz
      kind = Kind.CONDITIONAL;
      words = signed(word, 18, 5);
    } else if ((word & 0xfe80_0000) == 0xd600_0000 && field(word, 22, 21) != 3) {
      int operation = field(word, 22, 21);
      kind =
          operation == 0 ? Kind.COMPUTED_JUMP : operation == 1 ? Kind.COMPUTED_CALL : Kind.RETURN;
    } else if ((word & 0xffe0_001f) == 0xd400_0001) {
      kind = Kind.SYSTEM_CALL;
    } else if (word >>> 16 == 0 || ((word & 0x1c00_0000) == 0x1400_0000 && word >>> 24 != 0xd5)) {
      kind = Kind.OPAQUE; // udf, and the rest of the class of branches and exceptions
    }
    return new Transfer(kind, address, address + SIZE, address + SIZE * words);
  }

  private static Transfer pair(Code code, long start) {
    Transfer exit = null;
    for (long at = start + SIZE; at < start + LONGEST_PAIR; at += SIZE) {
      int word = code.s32(at);
      Transfer inner = single(word, at);
      if (isExclusive(word) && !isLoad(word)) {
        if (exit == null) {
          return new Transfer(Kind.NONE, start, inner.next(), 0);
        } else if (exit.target() <= start || exit.target() > inner.next()) {
          return new Transfer(Kind.ATOMIC, exit.from(), inner.next(), exit.target());
        }
        break;
      } else if (inner.kind() == Kind.CONDITIONAL && exit == null) {
        exit = inner;
      } else if (inner.kind() != Kind.NONE) {
        break;
      }
    }
    return new Transfer(Kind.OPAQUE, start, start + SIZE, 0);
  }

  /** casp shares the class, with the bit for a pair but a size of less than a word. */
  private static boolean isExclusive(int word) {
    return (word & 0x3f80_0000) == 0x0800_0000 && (word < 0 || !isSet(word, 21));
  }

  private static boolean isLoad(int word) {
    return isSet(word, 22);
  }

  private static boolean testsFlags(int word) {
    return word >>> 24 == 0x54;
  }

  private static boolean testsZero(int word) {
    return (word & 0x7e00_0000) == 0x3400_0000;
  }

  @Override
  public Emulator emulator(ByteBuffer registers, Memory memory) {
    return new FirstDecision(registers);
  }

  /** It plays no data, so it can tell only the decision that the thread stands at. */
  private final class FirstDecision implements Emulator {
    private final ByteBuffer registers;
    private boolean hasMoved;

    FirstDecision(ByteBuffer registers) {
      this.registers = registers;
    }

    @Override
    public Transfer fetch(Code code, long address) {
      return decode(code, address);
    }

    @Override
    public boolean expects(long address, long word) {
      return true; // it reads no memory
    }

    @Override
    public void distrust(long address) {}

    @Override
    public int copyRegisters(long[] values) {
      return 0;
    }

    @Override
    public long play(Code code, Transfer instruction) {
      long next =
          switch (instruction.kind()) {
            case NONE -> instruction.next();
            case JUMP, CALL -> instruction.target();
            case CONDITIONAL, COMPUTED_JUMP, COMPUTED_CALL, RETURN ->
                hasMoved
                    ? UNKNOWN
                    : destination(code.s32(instruction.from()), instruction, registers);
            case SYSTEM_CALL, ATOMIC, OPAQUE -> UNKNOWN;
          };
      hasMoved = true;
      return next;
    }

    @Override
    public boolean agreesWith(ByteBuffer actual) {
      return true;
    }
  }

  private long destination(int word, Transfer branch, ByteBuffer registers) {
    if (branch.kind() == Kind.CONDITIONAL) {
      return isTaken(word, registers) ? branch.target() : branch.next();
    }
    boolean authenticatesLink = branch.kind() == Kind.RETURN && isSet(word, 11);
    return plain(value(registers, authenticatesLink ? LR : field(word, 9, 5)));
  }

  private static boolean isTaken(int word, ByteBuffer registers) {
    if (testsFlags(word)) {
      return holds(word & 15, registers.getLong(8 * FLAGS) >> 28);
    }
    long width = word < 0 ? -1 : 0xffff_ffffL;
    long tested = testsZero(word) ? width : 1L << (32 * field(word, 31, 31) + field(word, 23, 19));
    return ((value(registers, field(word, 4, 0)) & tested) != 0) == isSet(word, 24);
  }

  private static boolean holds(int condition, long flags) {
    boolean negative = (flags & 8) != 0;
    boolean zero = (flags & 4) != 0;
    boolean carry = (flags & 2) != 0;
    boolean overflow = (flags & 1) != 0;
    boolean holds =
        switch (condition >> 1) {
          case 0 -> zero;
          case 1 -> carry;
          case 2 -> negative;
          case 3 -> overflow;
          case 4 -> carry && !zero;
          case 5 -> negative == overflow;
          case 6 -> negative == overflow && !zero;
          default -> true;
        };
    return condition == 15 || holds != ((condition & 1) != 0);
  }

  private static long value(ByteBuffer registers, int number) {
    return number == ZERO_REGISTER ? 0 : registers.getLong(8 * number);
  }
}
