package dev.unspool.isa;

/** What an {@link Architecture} must tell in addition if the recorder is to run on it. */
public interface HostArchitecture {
  /** Those that not every C library has a function for. */
  enum SystemCall {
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

  int number(SystemCall call);

  Stepping stepping();
}
