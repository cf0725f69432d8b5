package dev.unspool.isa;

import java.nio.ByteBuffer;

/**
 * How a stopped thread's registers show the system call that it is returning from, and how they
 * make it call again. They are laid out as ptrace gives them.
 */
public interface SystemCalls {
  int NONE = -1;
  int ARGUMENTS = 6;

  /** Those that a stop must know by name. */
  enum Call {
    CLOSE,
    READ,
    RECVFROM,
    GETRANDOM,
    WRITE,
    WRITEV,
    SENDTO,
    SENDMSG,
    SENDFILE
  }

  int number(Call call);

  /** The number of the call, or {@link #NONE} for a thread that was in its own code. */
  int returningFrom(ByteBuffer registers, Memory memory);

  long result(ByteBuffer registers);

  void setResult(ByteBuffer registers, long result);

  long[] arguments(ByteBuffer registers);

  /**
   * Whether the result takes the first argument's register, so that the kernel must be asked for
   * it.
   */
  boolean overwritesFirstArgument();

  /** Whether the registers may come from a signal frame, and so not from the call at hand. */
  boolean followsHandler(ByteBuffer registers, Memory memory);

  /** Puts the thread back before the instruction that made its call, to make this one. */
  void repeat(ByteBuffer registers, int number, long[] arguments);

  /** Has the kernel restart the call unless a handler runs. False if it cannot be told to. */
  boolean restartUnlessHandled(ByteBuffer registers);
}
