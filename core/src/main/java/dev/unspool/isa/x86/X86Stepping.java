package dev.unspool.isa.x86;

import static dev.unspool.isa.x86.Encoding.NONE;
import static dev.unspool.isa.x86.Encoding.TWO_BYTE;

import dev.unspool.isa.Code;
import dev.unspool.isa.Stepping;
import dev.unspool.isa.Transfer;
import dev.unspool.isa.Transfer.Kind;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.function.LongUnaryOperator;

/** x86-64. */
public final class X86Stepping implements Stepping {
  // Words of user_regs_struct.
  private static final int BP = 4;
  private static final int AX = 10;
  private static final int CX = 11;
  private static final int SYSTEM_CALL = 15;
  private static final int IP = 16;
  private static final int FLAGS = 18;
  private static final int SP = 19;
  private static final int FS_BASE = 21;
  private static final int GS_BASE = 22;
  private static final int WORDS = 27;
  private static final byte[] BY_ENCODING = {AX, CX, 12, 5, SP, BP, 13, 14, 9, 8, 7, 6, 3, 2, 1, 0};
  private static final byte[] BY_SAMPLE = {
    AX, 5, CX, 12, 13, 14, BP, SP, IP, FLAGS, 17, 20, 9, 8, 7, 6, 3, 2, 1, 0
  };

  private static final int CARRY = 1;
  private static final int PARITY = 1 << 2;
  private static final int ZERO = 1 << 6;
  private static final int SIGN = 1 << 7;
  private static final int OVERFLOW = 1 << 11;

  /** rt_sigprocmask, rt_sigreturn, execve, exit, ptrace, exit_group and execveat. */
  private static final Set<Integer> SPECIAL_CALLS = Set.of(14, 15, 59, 60, 101, 231, 322);

  /** write, writev, sendfile, sendto, sendmsg and splice. */
  private static final Set<Integer> WRITING_CALLS = Set.of(1, 20, 40, 44, 46, 275);

  private static final long CLOSE = 3;
  private static final long EINTR = -4;
  private static final long RESTART_UNLESS_HANDLED = -514;

  @Override
  public int registersSize() {
    return 8 * WORDS;
  }

  @Override
  public long pc(ByteBuffer registers) {
    return registers.getLong(8 * IP);
  }

  @Override
  public long sp(ByteBuffer registers) {
    return registers.getLong(8 * SP);
  }

  @Override
  public long fp(ByteBuffer registers) {
    return registers.getLong(8 * BP);
  }

  @Override
  public void putSampled(ByteBuffer registers, ByteBuffer out) {
    for (int word : BY_SAMPLE) {
      out.putLong(registers.getLong(8 * word));
    }
  }

  @Override
  public long plain(long pointer) {
    return pointer;
  }

  @Override
  public int breakpointLength() {
    return Long.BYTES;
  }

  @Override
  public Transfer decode(Code code, long address) {
    Encoding in = new Encoding(code, address, true);
    return new Transfer(kind(in), address, in.next, in.next + in.immediate);
  }

  private static Kind kind(Encoding in) {
    return switch (in.opcode) {
      case 0xc2, 0xc3 -> Kind.RETURN;
      case 0xe8 -> Kind.CALL;
      case 0xe9, 0xeb -> Kind.JUMP;
      case 0xe0, 0xe1, 0xe2, 0xe3 -> Kind.CONDITIONAL;
      case TWO_BYTE + 0x05 -> Kind.SYSTEM_CALL;
      case 0xff ->
          switch (in.operation()) {
            case 2 -> Kind.COMPUTED_CALL;
            case 4 -> Kind.COMPUTED_JUMP;
            case 3, 5, 7 -> Kind.OPAQUE;
            default -> Kind.NONE;
          };
      case 0xc6, 0xc7 -> in.operation() == 7 ? Kind.OPAQUE : Kind.NONE; // xabort and xbegin
      case 0xca, 0xcb, 0xcc, 0xcd, 0xcf, 0xf1, 0xf4, Encoding.INVALID -> Kind.OPAQUE;
      case TWO_BYTE + 0x0b, TWO_BYTE + 0x34, TWO_BYTE + 0xb9, TWO_BYTE + 0xff -> Kind.OPAQUE;
      default ->
          (in.opcode & ~0xf) == 0x70 || (in.opcode & ~0xf) == TWO_BYTE + 0x80
              ? Kind.CONDITIONAL
              : Kind.NONE;
    };
  }

  @Override
  public long destination(Code code, ByteBuffer registers, LongUnaryOperator memory) {
    Encoding in = new Encoding(code, pc(registers), true);
    Kind kind = kind(in);
    if (kind == Kind.CONDITIONAL) {
      return isTaken(in, registers) ? in.next + in.immediate : in.next;
    } else if (kind == Kind.RETURN) {
      return memory.applyAsLong(sp(registers));
    }
    return in.rm != NONE ? value(registers, in.rm) : memory.applyAsLong(operand(in, registers));
  }

  private static boolean isTaken(Encoding in, ByteBuffer registers) {
    long flags = registers.getLong(8 * FLAGS);
    long count = registers.getLong(8 * CX) & (in.shortAddress ? 0xffff_ffffL : -1);
    return switch (in.opcode) {
      case 0xe0 -> count != 1 && (flags & ZERO) == 0;
      case 0xe1 -> count != 1 && (flags & ZERO) != 0;
      case 0xe2 -> count != 1;
      case 0xe3 -> count == 0;
      default -> holds(in.opcode >> 1 & 7, flags) != ((in.opcode & 1) != 0);
    };
  }

  private static boolean holds(int condition, long flags) {
    boolean isLess = ((flags & SIGN) != 0) != ((flags & OVERFLOW) != 0);
    return switch (condition) {
      case 0 -> (flags & OVERFLOW) != 0;
      case 1 -> (flags & CARRY) != 0;
      case 2 -> (flags & ZERO) != 0;
      case 3 -> (flags & (CARRY | ZERO)) != 0;
      case 4 -> (flags & SIGN) != 0;
      case 5 -> (flags & PARITY) != 0;
      case 6 -> isLess;
      default -> isLess || (flags & ZERO) != 0;
    };
  }

  private static long operand(Encoding in, ByteBuffer registers) {
    long address = in.displacement + (in.isRelative ? in.next : value(registers, in.base));
    address += value(registers, in.index) << in.scale;
    address &= in.shortAddress ? 0xffff_ffffL : -1;
    int base = in.segment == Encoding.FS ? FS_BASE : GS_BASE;
    return in.segment == NONE ? address : address + registers.getLong(8 * base);
  }

  private static long value(ByteBuffer registers, int encoded) {
    return encoded == NONE ? 0 : registers.getLong(8 * BY_ENCODING[encoded]);
  }

  @Override
  public boolean isPlainSystemCall(ByteBuffer registers) {
    return !SPECIAL_CALLS.contains((int) registers.getLong(8 * AX));
  }

  @Override
  public boolean mayEndShort(int systemCall) {
    return WRITING_CALLS.contains(systemCall);
  }

  @Override
  public boolean undoInterruption(ByteBuffer registers) {
    long call = registers.getLong(8 * SYSTEM_CALL);
    // An interrupted close has closed the descriptor all the same.
    boolean wasInterrupted = call >= 0 && call != CLOSE && registers.getLong(8 * AX) == EINTR;
    if (wasInterrupted) {
      registers.putLong(8 * AX, RESTART_UNLESS_HANDLED);
    }
    return wasInterrupted;
  }
}
