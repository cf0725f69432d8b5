package dev.unspool.linux;

import java.nio.ByteBuffer;
import java.util.OptionalLong;

/**
 * A thread under ptrace. The kernel ties it to the thread that seized it: only that one may call
 * these methods, and its end lets the tracee go without disturbing it. A tracee can be killed at
 * any time; then requests do nothing, and the next wait tells.
 */
public final class Tracee {
  public enum State {
    RUNNING,
    /** A signal is about to be delivered. */
    SIGNALLED,
    /** Stopped by {@link #interrupt}, or to tell of a SIGCONT. */
    TRAPPED,
    /** At the entry to a system call or the exit from it, after {@link #resumeToSystemCall}. */
    AT_SYSTEM_CALL,
    /** Stopped by job control. */
    SUSPENDED,
    GONE
  }

  static final Libc PTRACE = new Libc("ptrace");
  static final Libc WAITID = new Libc("waitid");

  static final int CONTINUE = 7;
  private static final int SINGLE_STEP = 9;
  private static final int DETACH = 17;
  private static final int TO_SYSTEM_CALL = 24;
  private static final int GET_SIGNAL_INFO = 0x4202;
  private static final int SET_SIGNAL_INFO = 0x4203;
  private static final int GET_CALL_INFO = 0x420e;
  private static final int GET_REGISTERS = 0x4204;
  private static final int SET_REGISTERS = 0x4205;
  static final int SEIZE = 0x4206;
  private static final int INTERRUPT = 0x4207;
  private static final int PEEK_SIGNAL_INFO = 0x4209;
  private static final int GET_MASK = 0x420a;
  private static final int SET_MASK = 0x420b;

  private static final int GENERAL_REGISTERS = 1;
  private static final int FLOAT_REGISTERS = 2;
  private static final int SECCOMP_STOP = 0x705;
  private static final int SIGNAL_INFO_SIZE = 128;
  private static final int ARGUMENTS_AT = 32;
  static final int EVENT_STOP = 128;

  /** Marks stops at system calls. Without it, one that our death ends would become a SIGTRAP. */
  private static final int MARK_SYSTEM_CALLS = 1;

  private static final int SYSTEM_CALL_MARK = 0x80;
  static final int SIGTRAP = 5;

  /** The codes from POLL_IN to POLL_HUP, with which a descriptor sends its signal. */
  private static final int LAST_POLL_CODE = 6;

  /** Where the scratch block has what a request's arguments point at. */
  private static final int DATA_AT = 16;

  private final int tid;
  private State state = State.RUNNING;
  private int signal;
  private boolean wasResumed;

  private Tracee(int tid) {
    this.tid = tid;
  }

  /** The thread notices nothing, and runs on. */
  public static Tracee seize(int tid) throws SystemError {
    SystemError.check(PTRACE.call(SEIZE, tid, 0, MARK_SYSTEM_CALLS));
    return new Tracee(tid);
  }

  public State state() {
    return state;
  }

  /** Whether it has been let run since it was first stopped. */
  public boolean wasResumed() {
    return wasResumed;
  }

  /** Of a tracee that is {@link State#SIGNALLED}. */
  public int signal() {
    return signal;
  }

  /** Waits for a stop, or for the {@link Alarm} of the calling thread. */
  public State await() {
    return look(0);
  }

  public State poll() {
    return look(Waiting.NO_HANG);
  }

  /** It leaves the news where it is: so a signal outlives our death, and a parent gets its exit. */
  private State look(int options) {
    Libc.Block info = Libc.scratch();
    info.bytes().putInt(Waiting.CODE_AT, 0);
    int all = options | Waiting.EXITED | Waiting.LEAVE | Waiting.THREADS_TOO;
    if (WAITID.call(Waiting.BY_ID, tid, info.address(), all) == -1) {
      state = Libc.errno() == SystemError.EINTR ? State.RUNNING : State.GONE;
      return state;
    }
    int code = info.bytes().getInt(Waiting.CODE_AT);
    int status = info.bytes().getInt(Waiting.STATUS_AT);
    signal = status & 0xff;
    if (code != Waiting.TRAPPED) {
      state = code == 0 ? State.RUNNING : State.GONE;
    } else if (status >> 8 == EVENT_STOP) {
      state = signal == SIGTRAP ? State.TRAPPED : State.SUSPENDED;
    } else {
      state = signal == (SIGTRAP | SYSTEM_CALL_MARK) ? State.AT_SYSTEM_CALL : State.SIGNALLED;
    }
    return state;
  }

  /** Sees to it that the signal at hand is not delivered even if we die now. */
  public void discardSignal() {
    int options = Waiting.STOPPED | Waiting.NO_HANG | Waiting.THREADS_TOO;
    WAITID.call(Waiting.BY_ID, tid, Libc.scratch().address(), options);
    signal = 0;
    state = State.TRAPPED;
  }

  /** Whether the signal at hand comes from a descriptor, not from a process or a terminal. */
  public boolean isSignalFromDescriptor() {
    Libc.Block scratch = Libc.scratch();
    return PTRACE.call(GET_SIGNAL_INFO, tid, 0, scratch.address() + DATA_AT) == 0
        && isFromDescriptor(scratch.bytes());
  }

  /** Whether a descriptor has sent the stopped tracee this signal, and it is still to come. */
  public boolean isPendingFromDescriptor(int wanted) {
    Libc.Block scratch = Libc.scratch();
    for (long place = 0; ; place++) {
      scratch.bytes().putLong(0, place).putInt(8, 0).putInt(12, 1);
      if (PTRACE.call(PEEK_SIGNAL_INFO, tid, scratch.address(), scratch.address() + DATA_AT) < 1) {
        return false;
      } else if (scratch.bytes().getInt(DATA_AT) == wanted && isFromDescriptor(scratch.bytes())) {
        return true;
      }
    }
  }

  private static boolean isFromDescriptor(ByteBuffer scratch) {
    int code = scratch.getInt(DATA_AT + Waiting.CODE_AT);
    return code > 0 && code <= LAST_POLL_CODE;
  }

  /** Of a tracee that has stopped. A wait would tell only once it has finished dying. */
  public boolean wasKilled() {
    return PTRACE.call(GET_MASK, tid, Long.BYTES, Libc.scratch().address()) != 0;
  }

  /** Asks for a stop. A system call that is waiting is woken by it. */
  public void interrupt() {
    PTRACE.call(INTERRUPT, tid, 0, 0);
  }

  /** Lets it run, with the signal at hand if there is one. */
  public void resume() {
    resume(CONTINUE);
  }

  /**
   * Lets it run one instruction, after which it gets a SIGTRAP unless the kernel wanted the step.
   */
  public void resumeByStep() {
    resume(SINGLE_STEP);
  }

  public boolean isAtTrap() {
    return state == State.SIGNALLED && signal == SIGTRAP;
  }

  private void resume(int request) {
    PTRACE.call(request, tid, 0, state == State.SIGNALLED ? signal : 0);
    wasResumed = true;
    state = State.RUNNING;
  }

  /** Lets it run as far as the next entry to a system call, or exit from one. */
  public void resumeToSystemCall() {
    PTRACE.call(TO_SYSTEM_CALL, tid, 0, 0);
    state = State.RUNNING;
  }

  /**
   * The first argument of its last system call, for an architecture whose result overwrites it.
   * Empty before Linux 5.3. The kernel tells arguments only at some kinds of stop, and knows the
   * kind by the stop's siginfo. So for a moment that says that this one is seccomp's.
   */
  public OptionalLong firstArgument() {
    Libc.Block scratch = Libc.scratch();
    ByteBuffer bytes = scratch.bytes();
    if (PTRACE.call(GET_SIGNAL_INFO, tid, 0, scratch.address()) != 0) {
      return OptionalLong.empty();
    }
    int code = bytes.getInt(Waiting.CODE_AT);
    bytes.putInt(Waiting.CODE_AT, SECCOMP_STOP);
    PTRACE.call(SET_SIGNAL_INFO, tid, 0, scratch.address());
    int size =
        PTRACE.call(GET_CALL_INFO, tid, SIGNAL_INFO_SIZE, scratch.address() + SIGNAL_INFO_SIZE);
    bytes.putInt(Waiting.CODE_AT, code);
    PTRACE.call(SET_SIGNAL_INFO, tid, 0, scratch.address());
    return size > ARGUMENTS_AT
        ? OptionalLong.of(bytes.getLong(SIGNAL_INFO_SIZE + ARGUMENTS_AT))
        : OptionalLong.empty();
  }

  /** Lets it go, with the signal at hand if there is one. False unless it was stopped. */
  public boolean detach() {
    return PTRACE.call(DETACH, tid, 0, state == State.SIGNALLED ? signal : 0) == 0;
  }

  /** Fills a buffer with the general registers. False if they are not of its size. */
  public boolean readRegisters(ByteBuffer registers) {
    return read(GENERAL_REGISTERS, registers);
  }

  /** Fills a buffer with the start of the floating-point state. */
  public boolean readFloats(ByteBuffer floats) {
    return floats.capacity() == 0 || read(FLOAT_REGISTERS, floats);
  }

  private boolean read(int set, ByteBuffer out) {
    Libc.Block scratch = Libc.scratch();
    int size = out.capacity();
    boolean fits = transfer(GET_REGISTERS, set, size) && scratch.bytes().getLong(8) == size;
    out.put(0, scratch.bytes(), DATA_AT, size);
    return fits;
  }

  public void writeRegisters(ByteBuffer registers) {
    Libc.scratch().bytes().put(DATA_AT, registers, 0, registers.capacity());
    transfer(SET_REGISTERS, GENERAL_REGISTERS, registers.capacity());
  }

  private boolean transfer(int request, int set, int size) {
    Libc.Block vector = Libc.scratch();
    vector.bytes().putLong(0, vector.address() + DATA_AT).putLong(8, size);
    return PTRACE.call(request, tid, set, vector.address()) == 0;
  }

  public long blockedSignals() {
    Libc.Block mask = Libc.scratch();
    mask.bytes().putLong(0, 0);
    PTRACE.call(GET_MASK, tid, Long.BYTES, mask.address());
    return mask.bytes().getLong(0);
  }

  public void setBlockedSignals(long signals) {
    Libc.Block mask = Libc.scratch();
    mask.bytes().putLong(0, signals);
    PTRACE.call(SET_MASK, tid, Long.BYTES, mask.address());
  }
}
