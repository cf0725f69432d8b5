package dev.unspool.isa.aarch64;

import static dev.unspool.isa.Architecture.NO_REGISTER;
import static dev.unspool.isa.Bits.field;
import static dev.unspool.isa.Bits.isSet;
import static dev.unspool.isa.Bits.signed;

import dev.unspool.isa.Code;
import dev.unspool.isa.Decoder;
import dev.unspool.isa.Instruction;
import dev.unspool.isa.Instruction.Flow;
import dev.unspool.isa.SignalFrame;
import org.jspecify.annotations.Nullable;

/** The A64 instructions that branch, move a stack pointer, or save and restore registers. */
public final class Aarch64Decoder implements Decoder {
  /** {@code siginfo}, the head of {@code ucontext} and the fault address precede the registers. */
  public static final SignalFrame SIGNAL_FRAME = SignalFrame.inOrder(128 + 176 + 8, 32);

  private static final int SIZE = 4;
  private static final int IP0 = 16;
  private static final int IP1 = 17;
  private static final int LR = 30;

  /** The stack pointer or the zero register, depending on the instruction. */
  private static final int SP = 31;

  private static final int PC = 32;

  private static final int LOAD_SIGRETURN_NUMBER = 0xd2801168;
  private static final int SVC = 0xd4000001;

  /** {@code stp x16, x30, [sp, #-16]!}, with which a PLT's first entry starts. */
  private static final int PLT_PUSH = 0xa9bf7bf0;

  private final Code code;

  public Aarch64Decoder(Code code) {
    this.code = code;
  }

  @Override
  public Instruction decode(long address) {
    int word = code.s32(address);
    Instruction out = new Instruction(address + SIZE);
    return switch (field(word, 28, 25)) {
      case 0b0000 -> field(word, 31, 16) == 0 ? out.flow(Flow.TRAP) : out;
      case 0b1000, 0b1001 -> withImmediate(word, out);
      case 0b1010, 0b1011 -> branch(word, address, out);
      case 0b0100, 0b0110, 0b1100, 0b1110 -> transfer(word, out);
      case 0b0101, 0b1101 -> onRegisters(word, out);
      case 0b0010 -> // SVE: ADDVL and ADDPL move a pointer by a length that the code does not give
          (word & 0xffa0f800) == 0x04205000 ? out.clobber(field(word, 4, 0)) : out;
      default -> out;
    };
  }

  private Instruction branch(int word, long address, Instruction out) {
    if ((word & 0x7c000000) == 0x14000000) {
      return out.flow(word < 0 ? Flow.CALL : Flow.JUMP, address + SIZE * signed(word, 25, 0));
    }
    if ((word & 0xff000000) == 0x54000000 || (word & 0x7e000000) == 0x34000000) { // B.cond, CBZ
      return out.branch(address + SIZE * signed(word, 23, 5));
    }
    if ((word & 0x7e000000) == 0x36000000) { // TBZ
      return out.branch(address + SIZE * signed(word, 18, 5));
    }
    if ((word & 0xff000000) == 0xd4000000) {
      return out.flow(word == SVC ? Flow.SYSTEM_CALL : Flow.TRAP);
    }
    if ((word & 0xfe000000) != 0xd6000000) {
      return out; // hints, barriers and system registers; signing LR changes no address
    }
    int register = field(word, 9, 5);
    return switch (field(word, 23, 21)) {
      case 0 -> {
        long pltStart = address - 4 * SIZE;
        if (register != IP0 && register != IP1) {
          yield out.add(PC, register, 0).flow(Flow.COMPUTED_JUMP);
        }
        boolean binds = code.holds(pltStart, SIZE) && code.s32(pltStart) == PLT_PUSH;
        yield (binds ? out.add(SP, SP, 16) : out).flow(Flow.TAIL_CALL);
      }
      case 1 -> out.flow(Flow.COMPUTED_CALL);
      case 2 -> out.add(PC, register == SP ? LR : register, 0).flow(Flow.RETURN);
      default -> out.flow(Flow.TRAP);
    };
  }

  private static Instruction withImmediate(int word, Instruction out) {
    int to = field(word, 4, 0);
    if ((word & 0xbf800000) == 0x91000000) { // ADD, SUB
      long amount = (long) field(word, 21, 10) << (isSet(word, 22) ? 12 : 0);
      return out.add(to, field(word, 9, 5), isSet(word, 30) ? -amount : amount);
    }
    if ((word & 0x7f800000) == 0x52800000 && to != SP) { // MOVZ
      return out.constant(to, (long) field(word, 20, 5) << (16 * field(word, 22, 21)));
    }
    boolean aligns = (word & 0xff800000) == 0x92000000; // AND can write sp
    return to != SP || aligns ? out.clobber(to) : out;
  }

  private static Instruction onRegisters(int word, Instruction out) {
    int to = field(word, 4, 0);
    int right = field(word, 20, 16);
    if ((word & 0xbfe00000) == 0x8b200000) { // ADD and SUB (extended register) can write sp
      return field(word, 12, 10) == 0 && right != SP
          ? out.combine(to, field(word, 9, 5), right, isSet(word, 30))
          : out.clobber(to);
    }
    boolean compares = (word & 0x1fe00000) == 0x1a400000;
    if (to == SP || compares) {
      return out;
    }
    boolean moves = (word & 0xffe0ffe0) == 0xaa0003e0 && right != SP;
    return moves ? out.add(to, right, 0) : out.clobber(to);
  }

  private static Instruction transfer(int word, Instruction out) {
    boolean isVector = isSet(word, 26);
    int size = field(word, 31, 30);
    int base = field(word, 9, 5);
    if (field(word, 29, 27) == 0b101) { // a pair
      long offset = signed(word, 21, 15) << (2 + (isVector ? size : size / 2));
      int indexing = field(word, 24, 23);
      long at = indexing == 1 ? 0 : offset;
      if (!isVector) {
        access(out, isSet(word, 22), size == 2, field(word, 4, 0), base, at);
        access(out, isSet(word, 22), size == 2, field(word, 14, 10), base, at + 8);
      }
      return indexing % 2 == 1 ? out.add(base, base, offset) : out;
    }
    boolean isScaled = isSet(word, 24);
    boolean prefetches = size == 3 && isSet(word, 23);
    if (field(word, 29, 27) != 0b111 || (!isScaled && isSet(word, 21))) {
      boolean isLiteral = field(word, 29, 24) == 0b011000 && size != 3;
      boolean isIndexed = // the offset is in a register
          field(word, 29, 24) == 0b111000 && field(word, 11, 10) == 2 && field(word, 23, 22) != 0;
      boolean loads = (isLiteral || (isIndexed && !prefetches)) && field(word, 4, 0) != SP;
      return loads ? out.clobber(field(word, 4, 0)) : out;
    }
    long offset = isScaled ? (long) field(word, 21, 10) << size : signed(word, 20, 12);
    int indexing = isScaled ? 0 : field(word, 11, 10);
    if (!isVector && !prefetches) {
      boolean loads = field(word, 23, 22) != 0;
      access(out, loads, size == 3, field(word, 4, 0), base, indexing == 1 ? 0 : offset);
    }
    return indexing % 2 == 1 ? out.add(base, base, offset) : out;
  }

  private static void access(
      Instruction out, boolean loads, boolean isWord, int register, int base, long offset) {
    if (!loads && isWord) {
      out.store(register == SP ? NO_REGISTER : register, base, offset);
    } else if (loads && register != SP && isWord) {
      out.load(register, base, offset);
    } else if (loads && register != SP) {
      out.clobber(register);
    }
  }

  @Override
  public @Nullable Instruction callBefore(long returnAddress) {
    long address = returnAddress - SIZE;
    Instruction before = address % SIZE == 0 && code.holds(address, SIZE) ? decode(address) : null;
    return before != null && before.isCall() ? before : null;
  }

  @Override
  public @Nullable SignalFrame signalFrameAt(long address) {
    return startsTrampoline(address) || startsTrampoline(address - SIZE) ? SIGNAL_FRAME : null;
  }

  private boolean startsTrampoline(long address) {
    return code.holds(address, 2 * SIZE)
        && code.s32(address) == LOAD_SIGRETURN_NUMBER
        && code.s32(address + SIZE) == SVC;
  }

  @Override
  public int calleeSaved() {
    return 0x3ff80000; // x19 to x29
  }

  @Override
  public int systemCallRegister() {
    return 8;
  }

  @Override
  public int exitCall() {
    return 93;
  }
}
