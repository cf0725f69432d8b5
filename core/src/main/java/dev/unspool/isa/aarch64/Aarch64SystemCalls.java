package dev.unspool.isa.aarch64;

import dev.unspool.isa.Memory;
import dev.unspool.isa.SystemCalls;
import dev.unspool.isa.SystemCalls.Call;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * aarch64. The kernel forgets the call before it stops a thread, so only the code tells that there
 * was one. A call that restarts by itself has been put back before its {@code svc} already.
 */
final class Aarch64SystemCalls implements SystemCalls {
  private static final int SVC = 0xd400_0001;
  private static final int INSTRUCTION_SIZE = 4;
  // Places in user_pt_regs, and in a signal frame from its x0 on.
  private static final int NUMBER = 8 * 8;
  private static final int SP = 8 * 31;
  private static final int PC = 8 * 32;

  /** More than a signal frame with the largest vectors that are built. */
  private static final int FRAME_REACH = 16 << 10;

  private static final int PAGE = 4 << 10;

  @Override
  public int number(Call call) {
    return switch (call) {
      case CLOSE -> 57;
      case READ -> 63;
      case WRITE -> 64;
      case WRITEV -> 66;
      case SENDFILE -> 71;
      case SENDTO -> 206;
      case RECVFROM -> 207;
      case SENDMSG -> 211;
      case GETRANDOM -> 278;
    };
  }

  @Override
  public int returningFrom(ByteBuffer registers, Memory memory) {
    ByteBuffer before = memory.read(registers.getLong(PC) - INSTRUCTION_SIZE, INSTRUCTION_SIZE);
    return before.remaining() == INSTRUCTION_SIZE && before.getInt(0) == SVC
        ? (int) registers.getLong(NUMBER)
        : NONE;
  }

  @Override
  public long result(ByteBuffer registers) {
    return registers.getLong(0);
  }

  @Override
  public void setResult(ByteBuffer registers, long result) {
    registers.putLong(0, result);
  }

  @Override
  public long[] arguments(ByteBuffer registers) {
    long[] arguments = new long[ARGUMENTS];
    Arrays.setAll(arguments, i -> registers.getLong(8 * i));
    return arguments;
  }

  @Override
  public boolean overwritesFirstArgument() {
    return true;
  }

  /** Looks below the stack pointer for the saved sp and pc of such a frame, page by page. */
  @Override
  public boolean followsHandler(ByteBuffer registers, Memory memory) {
    long sp = registers.getLong(SP);
    for (long page = (sp - FRAME_REACH) & -PAGE; page < sp; page += PAGE) {
      ByteBuffer words = memory.read(page, PAGE + 8);
      for (int at = 0; at + 16 <= words.limit() && page + at < sp; at += 8) {
        if (words.getLong(at) == sp && words.getLong(at + 8) == registers.getLong(PC)) {
          return true;
        }
      }
    }
    return false;
  }

  @Override
  public void repeat(ByteBuffer registers, int number, long[] arguments) {
    registers.putLong(PC, registers.getLong(PC) - INSTRUCTION_SIZE).putLong(NUMBER, number);
    for (int i = 0; i < ARGUMENTS; i++) {
      registers.putLong(8 * i, arguments[i]);
    }
  }

  @Override
  public boolean restartUnlessHandled(ByteBuffer registers) {
    return false;
  }
}
