package dev.unspool.isa.x86;

import static dev.unspool.isa.x86.EmulatorState.CX;
import static dev.unspool.isa.x86.EmulatorState.SP;

import dev.unspool.isa.Code;
import dev.unspool.isa.Emulator;
import dev.unspool.isa.Memory;
import dev.unspool.isa.Transfer;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** x86-64. It follows scalars, and loses track at what is rare or shared between threads. */
final class X86Emulator implements Emulator {
  private static final int LOOP_WHILE_EQUAL = 0xe1;
  private static final int LOOP = 0xe2;
  private static final int JUMP_IF_NO_COUNT = 0xe3;

  private final EmulatorState machine;
  private final Arithmetic arithmetic;
  private final Integers integers;
  private final Floats floats;
  private @Nullable X86Encoding fetched;

  X86Emulator(ByteBuffer registers, Memory memory) {
    machine = new EmulatorState(registers, memory);
    arithmetic = new Arithmetic(machine);
    integers = new Integers(machine, arithmetic);
    floats = new Floats(machine, registers);
  }

  @Override
  public Transfer fetch(Code code, long address) {
    fetched = new X86Encoding(code, address, true);
    return X86Stepping.transferOf(fetched, address);
  }

  @Override
  public long play(Code code, Transfer instruction) {
    X86Encoding in = Objects.requireNonNull(fetched);
    machine.beginInstruction();
    return switch (instruction.kind()) {
      case NONE -> {
        if (machine.isLost()
            || in.isLocked
            || !(integers.play(in) || floats.play(in) || Vectors.play(in, machine))) {
          machine.lose();
        }
        yield in.next;
      }
      case JUMP -> instruction.target();
      case CALL -> {
        machine.push(in.next);
        yield instruction.target();
      }
      case CONDITIONAL -> {
        boolean isTaken = (in.opcode & ~3) == 0xe0 ? loops(in) : arithmetic.holds(in.opcode);
        yield ifSure(isTaken ? instruction.target() : in.next);
      }
      case COMPUTED_JUMP -> ifSure(machine.operand(in, 8));
      case COMPUTED_CALL -> {
        long target = ifSure(machine.operand(in, 8));
        if (target != UNKNOWN) {
          machine.push(in.next);
        }
        yield target;
      }
      case RETURN -> {
        long target = ifSure(machine.load(machine.get(SP, 8), 8));
        if (target != UNKNOWN) {
          machine.set(SP, 8, machine.get(SP, 8) + 8 + (in.immediate & 0xffff));
        }
        yield target;
      }
      case SYSTEM_CALL, ATOMIC, OPAQUE -> UNKNOWN;
    };
  }

  private boolean loops(X86Encoding in) {
    int size = in.shortAddress ? 4 : 8;
    long count = machine.get(CX, size);
    if (in.opcode == JUMP_IF_NO_COUNT) {
      return count == 0;
    }
    boolean mayGoOn =
        in.opcode == LOOP || machine.has(Arithmetic.ZERO) == (in.opcode == LOOP_WHILE_EQUAL);
    if (!machine.isInDoubt()) {
      machine.set(CX, size, count - 1);
    }
    return mayGoOn && count != 1;
  }

  private long ifSure(long address) {
    return machine.isInDoubt() ? UNKNOWN : address;
  }

  @Override
  public boolean expects(long address, long word) {
    return machine.memory.holds(address, word);
  }

  @Override
  public void distrust(long address) {
    machine.memory.distrust(address);
  }

  @Override
  public int copyRegisters(long[] values) {
    return machine.copyRegisters(values);
  }

  @Override
  public boolean agreesWith(ByteBuffer registers) {
    return machine.agreesWith(registers);
  }
}
