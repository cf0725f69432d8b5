package dev.unspool.isa.x86;

import static dev.unspool.isa.Architecture.NO_REGISTER;
import static dev.unspool.isa.x86.X86Encoding.NONE;
import static dev.unspool.isa.x86.X86Encoding.TWO_BYTE;

import dev.unspool.base.Malformed;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.Code;
import dev.unspool.isa.Decoder;
import dev.unspool.isa.Instruction;
import dev.unspool.isa.Instruction.Flow;
import dev.unspool.isa.SignalFrame;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * x86-64 and i386. It knows every instruction's length, but the effects only of those that
 * compilers and assembly authors use on a stack pointer or to save a register.
 */
final class X86Decoder implements Decoder {
  private static final byte[] X86_64_NUMBERS = {
    0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15
  };
  private static final int AX = 0;
  private static final int ENCODED_SP = 4;
  private static final int ENCODED_GOT_POINTER = 3; // ebx, on i386

  // The operations of opcodes 0x00 to 0x3f, and of 0x81 and 0x83.
  private static final int ADD = 0;
  private static final int SUB = 5;
  private static final int CMP = 7;

  private static final int CALL = 0xe8;
  private static final int LEA = 0x8d;
  private static final int POP = 0x58;
  private static final int JNE = 0x75;
  private static final int GROUP_5 = 0xff;
  private static final int GROUP_5_CALL = 2;
  private static final int GROUP_5_JUMP = 4;
  private static final int GROUP_5_PUSH = 6;
  private static final int LONGEST_COMPUTED_CALL = 7;

  /** {@code pause; lfence}, which follow the call in a retpoline. */
  private static final byte[] SPECULATION_TRAP = HexFormat.of().parseHex("f3900faee8");

  private final Code code;
  private final boolean is64Bit;
  private final int word;
  private final int sp;
  private final int fp;
  private final int pc;

  public X86Decoder(Code code, Architecture architecture) {
    this.code = code;
    is64Bit = architecture.wordSize() == Long.BYTES;
    word = architecture.wordSize();
    sp = architecture.sp();
    fp = architecture.fp();
    pc = architecture.pc();
  }

  @Override
  public Instruction decode(long address) {
    X86Encoding in = new X86Encoding(code, address, is64Bit);
    Instruction out = new Instruction(in.next);
    int opcode = in.opcode;
    long target = in.next + in.immediate;
    return switch (opcode) {
      case 0xc3 -> pop(out, pc).flow(Flow.RETURN);
      case 0xc2 -> // the caller's table counts from the sp before this, and its code from after
          pop(out, pc).clobber(sp).popArguments((int) in.immediate & 0xffff).flow(Flow.RETURN);
      case CALL -> directCall(out, target);
      case 0xe9, 0xeb -> out.flow(Flow.JUMP, target);
      case 0xe0, 0xe1, 0xe2, 0xe3 -> out.branch(target);
      case GROUP_5 -> group5(in, out, address);
      case TWO_BYTE + 0x05, TWO_BYTE + 0x34 -> out.flow(Flow.SYSTEM_CALL);
      case 0xcd -> out.flow((byte) in.immediate == (byte) 0x80 ? Flow.SYSTEM_CALL : Flow.TRAP);
      case 0xca, 0xcb, 0xcc, 0xcf, 0xea, 0xf4, X86Encoding.INVALID -> out.flow(Flow.TRAP);
      case TWO_BYTE + 0x0b, TWO_BYTE + 0xb9, TWO_BYTE + 0xff -> out.flow(Flow.TRAP);
      default ->
          (opcode & ~0xf) == 0x70 || (opcode & ~0xf) == TWO_BYTE + 0x80
              ? out.branch(target)
              : data(in, out);
    };
  }

  /**
   * Two calls are none. One to the next instruction fetches the program counter. A retpoline's
   * makes a return address only to overwrite it with the target of a jump, or to drop it again.
   */
  private Instruction directCall(Instruction out, long target) {
    if (target == out.next()) {
      return push(out, NO_REGISTER);
    } else if (!code.matches(out.next(), SPECULATION_TRAP)) {
      return out.flow(Flow.CALL, target);
    }
    return new X86Encoding(code, target, is64Bit).opcode == LEA
        ? pop(out, pc).flow(Flow.RETURN)
        : out.flow(Flow.COMPUTED_JUMP);
  }

  private Instruction data(X86Encoding in, Instruction out) {
    return switch (in.opcode) {
      case 0x68, 0x6a, 0x9c -> push(out, NO_REGISTER);
      case 0x9d -> out.add(sp, sp, word);
      case 0x8f -> in.rm == NONE ? out.add(sp, sp, word) : pop(out, number(in.rm));
      case 0x60, 0x61 -> out.add(sp, sp, in.opcode == 0x60 ? -8L * word : 8L * word);
      case 0xc8 -> push(out, fp).add(fp, sp, 0).add(sp, sp, -(in.immediate & 0xffff));
      case 0xc9 -> pop(out.add(sp, fp, 0), fp);
      case 0x89 -> {
        if (in.rm != NONE) {
          yield move(in, out, in.rm, in.reg);
        }
        yield in.isBased() && in.isWord()
            ? out.store(number(in.reg), number(in.base), in.displacement)
            : out;
      }
      case 0x8b, LEA -> {
        if (in.rm != NONE || !in.isBased() || !in.isWord()) {
          yield move(in, out, in.reg, in.rm);
        }
        yield in.opcode == 0x8b
            ? out.load(number(in.reg), number(in.base), in.displacement)
            : out.add(number(in.reg), number(in.base), in.displacement);
      }
      case 0x81, 0x83 -> in.rm == NONE ? out : withImmediate(in, out);
      case 0xc7 -> in.rm == NONE ? out : out.constant(number(in.rm), in.immediate);
      case 0xb0 -> out.constant(AX, in.immediate & 0xff); // only ever asked for as a system call
      case 0xc1, 0xd1, 0xd3 -> clobber(out, in.rm);
      case 0xf7 -> in.operation() == 2 || in.operation() == 3 ? clobber(out, in.rm) : out;
      case 0x87 -> clobber(clobber(out, in.reg), in.rm);
      case 0x63, 0x69, 0x6b, TWO_BYTE + 0xaf -> clobber(out, in.reg);
      case TWO_BYTE + 0xb6, TWO_BYTE + 0xb7, TWO_BYTE + 0xbe, TWO_BYTE + 0xbf ->
          clobber(out, in.reg);
      default ->
          switch (in.opcode & ~7) {
            case 0x50 -> push(out, number(in.embedded()));
            case POP -> pop(out, number(in.embedded()));
            case 0xb8 -> out.constant(number(in.embedded()), in.immediate);
            case 0x40, 0x48 -> clobber(out, in.embedded());
            case TWO_BYTE + 0x40, TWO_BYTE + 0x48 -> clobber(out, in.reg);
            default -> in.opcode < 0x40 && (in.opcode & 5) == 1 ? arithmetic(in, out) : out;
          };
    };
  }

  private Instruction withImmediate(X86Encoding in, Instruction out) {
    int register = number(in.rm);
    if (in.isWord() && (in.operation() == ADD || in.operation() == SUB)) {
      return out.add(register, register, in.operation() == ADD ? in.immediate : -in.immediate);
    }
    return in.operation() == CMP ? out : out.clobber(register);
  }

  private Instruction arithmetic(X86Encoding in, Instruction out) {
    int operation = in.opcode >> 3;
    int to = (in.opcode & 2) == 0 ? in.rm : in.reg;
    int from = (in.opcode & 2) == 0 ? in.reg : in.rm;
    boolean onRegisters = in.rm != NONE && in.isWord();
    if (operation == CMP) {
      // A loop that probes a large frame page by page ends with the two equal.
      boolean probes = onRegisters && (to == ENCODED_SP || from == ENCODED_SP);
      return probes && code.u8(in.next) == JNE
          ? out.add(sp, number(to == ENCODED_SP ? from : to), 0)
          : out;
    }
    return onRegisters && (operation == ADD || operation == SUB)
        ? out.combine(number(to), number(to), number(from), operation == SUB)
        : clobber(out, to);
  }

  private Instruction group5(X86Encoding in, Instruction out, long address) {
    return switch (in.operation()) {
      case GROUP_5_CALL -> out.flow(Flow.COMPUTED_CALL).through(slotOf(in));
      case GROUP_5_JUMP -> computedJump(in, out, address);
      case GROUP_5_PUSH -> push(out, in.rm == NONE ? NO_REGISTER : number(in.rm));
      case 0, 1 -> clobber(out, in.rm);
      default -> out.flow(Flow.TRAP);
    };
  }

  private Instruction computedJump(X86Encoding in, Instruction out, long address) {
    if (in.rm != NONE) {
      return out.add(pc, number(in.rm), 0).flow(Flow.COMPUTED_JUMP);
    } else if (in.index != NONE) {
      return out.flow(Flow.COMPUTED_JUMP);
    } else if (in.base != NONE && (is64Bit || in.base != ENCODED_GOT_POINTER)) {
      return out.load(pc, number(in.base), in.displacement).flow(Flow.COMPUTED_JUMP);
    }
    Instruction jump = out.flow(Flow.TAIL_CALL).through(slotOf(in));
    return entersResolver(in, address) ? jump.add(sp, sp, 2L * word) : jump;
  }

  private static long slotOf(X86Encoding in) {
    return in.isRelative ? in.next + in.displacement : 0;
  }

  /**
   * A PLT's first entry pushes one word of the GOT and jumps through the next, to the lazy binder,
   * which pops that word and the one pushed before it.
   */
  private boolean entersResolver(X86Encoding jump, long address) {
    int pushLength = 6;
    if (!code.holds(address - pushLength, pushLength) || code.u8(address - pushLength) != GROUP_5) {
      return false;
    }
    long pushed = code.s32(address - Integer.BYTES) + (is64Bit ? address : 0);
    return (code.u8(address - pushLength + 1) >> 3 & 7) == GROUP_5_PUSH
        && jump.displacement + (is64Bit ? jump.next : 0) == pushed + word;
  }

  private Instruction move(X86Encoding in, Instruction out, int to, int from) {
    return from != NONE && in.isWord() ? out.add(number(to), number(from), 0) : clobber(out, to);
  }

  private Instruction clobber(Instruction out, int encoded) {
    return encoded == NONE ? out : out.clobber(number(encoded));
  }

  private Instruction push(Instruction out, int register) {
    return out.store(register, sp, -word).add(sp, sp, -word);
  }

  private Instruction pop(Instruction out, int register) {
    return out.add(sp, sp, word).load(register, sp, -word);
  }

  private int number(int encoded) {
    return is64Bit ? X86_64_NUMBERS[encoded] : encoded;
  }

  @Override
  public @Nullable Instruction callBefore(long returnAddress) {
    Instruction call = new Instruction(returnAddress);
    if (code.holds(returnAddress - 5, 5) && code.u8(returnAddress - 5) == CALL) {
      long target = returnAddress + code.s32(returnAddress - Integer.BYTES);
      if (code.holds(target, 1)) {
        boolean fetchesPc = target == returnAddress && (code.u8(target) & ~7) == POP;
        return fetchesPc ? null : call.flow(Flow.CALL, target);
      }
    }
    for (int length = 2; length <= LONGEST_COMPUTED_CALL; length++) {
      long start = returnAddress - length;
      if (code.holds(start, length)
          && code.u8(start) == GROUP_5
          && (code.u8(start + 1) >> 3 & 7) == GROUP_5_CALL
          && endsAt(start, returnAddress)) {
        return decode(start);
      }
    }
    return null;
  }

  private boolean endsAt(long start, long end) {
    try {
      return new X86Encoding(code, start, is64Bit).next == end;
    } catch (Malformed pastTheCode) {
      return false;
    }
  }

  @Override
  public @Nullable SignalFrame signalFrameAt(long address) {
    return is64Bit ? Trampolines.ofX86_64(code, address) : Trampolines.ofI386(code, address);
  }

  @Override
  public boolean calleesMayPop() {
    return !is64Bit;
  }

  @Override
  public int calleeSaved() {
    return is64Bit ? 0b1111_0000_0100_1000 : 0b1110_1000; // bx, bp; r12 to r15, or si and di
  }

  @Override
  public int systemCallRegister() {
    return AX;
  }

  @Override
  public int exitCall() {
    return is64Bit ? 60 : 1;
  }
}
