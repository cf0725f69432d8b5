package dev.unspool.isa.x86;

import dev.unspool.isa.Memory;
import dev.unspool.isa.SystemCalls;
import dev.unspool.isa.SystemCalls.Call;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * x86-64. The kernel keeps the call's number in {@code orig_rax}, which is -1 after an interrupt.
 */
final class X86SystemCalls implements SystemCalls {
  /** rdi, rsi, rdx, r10, r8 and r9. */
  private static final int[] ARGUMENT_REGISTERS = {7, 6, 2, 10, 8, 9};

  private static final int INSTRUCTION_SIZE = 2;
  private static final long ERESTARTNOHAND = -514;

  @Override
  public int number(Call call) {
    return switch (call) {
      case READ -> 0;
      case WRITE -> 1;
      case CLOSE -> 3;
      case WRITEV -> 20;
      case SENDFILE -> 40;
      case SENDTO -> 44;
      case RECVFROM -> 45;
      case SENDMSG -> 46;
      case GETRANDOM -> 318;
    };
  }

  @Override
  public int returningFrom(ByteBuffer registers, Memory memory) {
    return Math.max(NONE, (int) registers.getLong(UserRegisters.SYSTEM_CALL));
  }

  @Override
  public long result(ByteBuffer registers) {
    return registers.getLong(UserRegisters.AX);
  }

  @Override
  public void setResult(ByteBuffer registers, long result) {
    registers.putLong(UserRegisters.AX, result);
  }

  @Override
  public long[] arguments(ByteBuffer registers) {
    long[] arguments = new long[ARGUMENTS];
    Arrays.setAll(arguments, i -> registers.getLong(UserRegisters.encoded(ARGUMENT_REGISTERS[i])));
    return arguments;
  }

  @Override
  public boolean overwritesFirstArgument() {
    return false;
  }

  @Override
  public boolean followsHandler(ByteBuffer registers, Memory memory) {
    return false; // sigreturn clears the call's number
  }

  @Override
  public void repeat(ByteBuffer registers, int number, long[] arguments) {
    registers.putLong(UserRegisters.IP, registers.getLong(UserRegisters.IP) - INSTRUCTION_SIZE);
    registers.putLong(UserRegisters.AX, number);
    for (int i = 0; i < ARGUMENTS; i++) {
      registers.putLong(UserRegisters.encoded(ARGUMENT_REGISTERS[i]), arguments[i]);
    }
  }

  @Override
  public boolean restartUnlessHandled(ByteBuffer registers) {
    setResult(registers, ERESTARTNOHAND);
    return true;
  }
}
