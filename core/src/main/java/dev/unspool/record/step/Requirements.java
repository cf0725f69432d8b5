package dev.unspool.record.step;

import dev.unspool.base.Failure;
import dev.unspool.isa.Architectures;
import dev.unspool.isa.Stepping;
import dev.unspool.linux.Host;
import dev.unspool.linux.Proc;
import dev.unspool.linux.SystemError;
import dev.unspool.linux.Tracee;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What stepping needs of this machine, tried before the recording begins. */
final class Requirements {
  private static final String REFUSAL = "--software-branches ";
  private static final long ANY_CODE = 0x10000;
  private static final int CAP_SYS_PTRACE = 19;

  // Values of kernel.yama.ptrace_scope.
  private static final long ONLY_DESCENDANTS = 1;
  private static final long ONLY_CAPABLE = 2;

  private Requirements() {}

  /** {@code threads} are those to attach to, or none for a command. */
  static Stepping check(List<Integer> threads) {
    Stepping isa = Architectures.host().stepping();
    try (Breakpoint trial = new Breakpoint(Host.threadId(), 0)) {
      trial.at(ANY_CODE, isa.breakpointLength(), 1);
      trial.at(2 * ANY_CODE, isa.breakpointLength(), 1);
    } catch (SystemError error) {
      throw new Failure(
          REFUSAL + "needs a hardware breakpoint, and Linux 4.17 or later: " + error.getMessage());
    }
    long scope = Proc.sysctl("yama/ptrace_scope", 0);
    if (scope > ONLY_CAPABLE || (scope == ONLY_CAPABLE && !isCapable())) {
      throw new Failure(REFUSAL + "needs ptrace, but " + yama(scope));
    }
    if (!threads.isEmpty()) { // on a thread of its own, whose end lets the tracee go
      String refusal =
          CompletableFuture.supplyAsync(
                  () -> refusalOfAll(threads, scope), task -> Thread.ofPlatform().start(task))
              .join();
      if (!refusal.isEmpty()) {
        throw new Failure(REFUSAL + refusal);
      }
    }
    return isa;
  }

  private static String refusalOfAll(List<Integer> threads, long scope) {
    String refusal = "";
    for (int tid : threads) {
      try {
        Tracee.seize(tid);
        return "";
      } catch (SystemError error) {
        refusal = "cannot trace " + tid + ": " + error.getMessage() + cause(tid, scope);
      }
    }
    return refusal;
  }

  private static String cause(int tid, long scope) {
    String tracer = Proc.status(tid, "TracerPid");
    if (!tracer.isEmpty() && !tracer.equals("0")) {
      return "\nIt is traced already, by " + tracer + ".";
    }
    return scope >= ONLY_DESCENDANTS && !isCapable()
        ? "\nRun it as a command of unspool: " + yama(scope)
        : "\nA process of another user, or one that is not dumpable, needs CAP_SYS_PTRACE.";
  }

  private static String yama(long scope) {
    return "kernel.yama.ptrace_scope is "
        + scope
        + (scope > ONLY_CAPABLE ? ", which forbids it" : ", so this takes CAP_SYS_PTRACE");
  }

  private static boolean isCapable() {
    return (Proc.mask(Proc.status(Host.threadId()), "CapEff") >> CAP_SYS_PTRACE & 1) != 0;
  }
}
