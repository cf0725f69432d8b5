package dev.unspool.record.stop;

import dev.unspool.linux.Host;
import dev.unspool.linux.Proc;
import dev.unspool.linux.SystemError;
import dev.unspool.linux.Tracee;
import java.util.List;

/** Whether threads may be stopped here, and if not, why. */
public final class PtraceAccess {
  private static final int CAP_SYS_PTRACE = 19;
  // Values of kernel.yama.ptrace_scope.
  private static final long ONLY_DESCENDANTS = 1;
  private static final long ONLY_CAPABLE = 2;

  /** No process has this id, so ptrace fails with ESRCH unless a filter forbids the call. */
  private static final int NOBODY = Integer.MAX_VALUE;

  private PtraceAccess() {}

  /** The reason why not, or "". {@code threads} are those to attach to, or none for a command. */
  public static String refusal(List<Integer> threads) {
    long scope = Proc.sysctl("yama/ptrace_scope", 0);
    SchedulerTimes own = SchedulerTimes.parse(Proc.text("/proc/thread-self/schedstat"));
    if (scope > ONLY_CAPABLE || (scope == ONLY_CAPABLE && !isCapable())) {
      return "ptrace is denied: " + yama(scope);
    } else if (own == null || own.arrivals() == 0) {
      return "this kernel does not tell in /proc/PID/schedstat which threads are running";
    }
    try {
      var _ = Tracee.seize(NOBODY);
    } catch (SystemError error) {
      if (error.errno() != SystemError.ESRCH) {
        return "a seccomp filter denies ptrace; in a container, allow it with --cap-add SYS_PTRACE";
      }
    }
    return threads.isEmpty() ? "" : refusalOfAll(threads, scope);
  }

  /** Reading a thread's system call takes the same right as tracing it, and disturbs nothing. */
  private static String refusalOfAll(List<Integer> threads, long scope) {
    String refusal = "";
    for (int tid : threads) {
      String tracer = Proc.status(tid, "TracerPid");
      if (!tracer.isEmpty() && !tracer.equals("0")) {
        refusal = "cannot trace " + tid + ", which is traced already, by " + tracer;
      } else if (!Proc.text("/proc/" + tid + "/syscall").isEmpty()) {
        return "";
      } else if (scope >= ONLY_DESCENDANTS && !isCapable()) {
        refusal = "cannot trace " + tid + ": " + yama(scope) + ". Run it as a command of unspool";
      } else {
        refusal =
            "cannot trace "
                + tid
                + ": a process of another user, or one that is not dumpable, needs CAP_SYS_PTRACE";
      }
    }
    return refusal;
  }

  private static String yama(long scope) {
    return "kernel.yama.ptrace_scope is "
        + scope
        + (scope > ONLY_CAPABLE ? ", which forbids it" : ", so this takes CAP_SYS_PTRACE");
  }

  /** With it, a program that we trace keeps its set-user-ID. */
  static boolean isCapable() {
    return (Proc.mask(Proc.status(Host.threadId()), "CapEff") >> CAP_SYS_PTRACE & 1) != 0;
  }

  /** Whether an id is that of a thread of this process. */
  static boolean isOurs(String tid) {
    return !tid.isEmpty() && !Proc.text("/proc/self/task/" + tid + "/comm").isEmpty();
  }
}
