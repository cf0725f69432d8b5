package dev.unspool.isa;

/** What an {@link Architecture} must tell in addition if the recorder is to run on it. */
public interface HostArchitecture {
  /** Those that not every C library has a function for. */
  enum SystemCall {
    BPF,
    GETTID,
    PERF_EVENT_OPEN,
    SCHED_SETATTR,
    TIMER_CREATE,
    TIMER_SETTIME,
    TIMER_DELETE
  }

  /** As {@code uname -m} has it. */
  String machineName();

  /** The mask of all general registers, for {@code sample_regs_user}. */
  long sampledRegisters();

  /** Those that unwind tables may need too, but that only some processors have. */
  long optionalRegisters();

  /** Those that a chain of frame pointers needs beside it, for the caller of a leaf. */
  long chainRegisters();

  /** What perf calls the register at a bit of a sample's mask. */
  String registerName(int bit);

  int number(SystemCall call);

  SystemCalls systemCalls();

  Stepping stepping();
}
