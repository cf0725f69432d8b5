package dev.unspool.view.doctor;

import static dev.unspool.record.event.Access.ALLOWED;

import dev.unspool.linux.SystemError;
import dev.unspool.record.event.Access;
import dev.unspool.view.Output;
import org.jspecify.annotations.Nullable;

/** A line for each ability and limit. Under what is lacking stands the way to get it. */
public final class Diagnosis {
  private static final int NAME_WIDTH = 20;
  private static final int MARGIN = 7;

  private static final long USUAL_RATE = 4000;
  private static final long ROOMY_RING = 8 << 20;
  private static final long MANY_FILES = 1 << 14;

  private final Access access;
  private final Access.Trials trials;
  private final Access.Settings settings;
  private final Output out;

  public Diagnosis(Access access, Output out) {
    this.access = access;
    this.trials = access.trials();
    this.settings = access.settings();
    this.out = out;
  }

  public void print() {
    out.line(access.machine());
    out.text("kernel.perf_event_paranoid is " + settings.paranoid());
    out.line(isPrivileged() ? ", which does not bind this privileged user\n" : "\n");
    String denial = refusal(trials.userCode(), 2);
    ability(
        "your own programs",
        "their stacks in user code" + source(),
        access.canRecord() ? null : denial);
    ability(
        "perf events",
        "samples that the kernel takes, of any event",
        denial != null && !access.canRecord() ? "See the first line." : denial);
    ability(
        "stopping threads",
        "samples without perf events; waits without privilege",
        access.stopFault());
    ability("kernel frames", "time in system calls", refusal(trials.kernelCode(), 1));
    ability("the whole machine", "-a, -C and -G", wholeMachine());
    ability("kernel symbols", "names for the kernel's frames", kernelSymbols());
    ability("tracepoints", "events such as sched:sched_switch", tracepoints());
    ability("hardware counters", "cycles, cache misses and the like", counters());
    ability("branch records", "the processor's list of its last branches", branches());
    out.line("\nlimits");
    printLimits();
  }

  private String source() {
    return trials.userCode() == ALLOWED
        ? ", from perf events"
        : access.canRecord() ? ", by stopping threads" : "";
  }

  private boolean isPrivileged() {
    return trials.privilege() == ALLOWED;
  }

  /** {@code level} is the highest paranoid level that allows it. */
  private @Nullable String refusal(int errno, int level) {
    if (errno == ALLOWED) {
      return null;
    } else if (level < 2 && trials.userCode() != ALLOWED && settings.paranoid() <= level) {
      return "They need perf events.";
    } else if (settings.hasSeccompFilter()
        && (errno == SystemError.EPERM || errno == SystemError.ENOSYS)) {
      return "A seccomp filter probably forbids perf_event_open.\n"
          + "Start the container with --cap-add PERFMON.";
    } else if (errno == SystemError.ENOSYS) {
      return "This kernel has no perf events. Use one that was built with CONFIG_PERF_EVENTS.";
    } else if (errno != SystemError.EACCES && errno != SystemError.EPERM) {
      return "The kernel refuses with error " + errno + "; a sandbox may stand in for it.";
    } else if (settings.paranoid() > level && !isPrivileged()) {
      return lower(level);
    }
    return "A security module such as SELinux, or a kernel in lockdown, forbids it.";
  }

  private String lower(int level) {
    return "sudo sysctl kernel.perf_event_paranoid="
        + level
        + ", or run as root or with "
        + Access.capabilityFor(settings.paranoid());
  }

  /** This follows from the kernel's rule. To try it would be to watch other processes. */
  private @Nullable String wholeMachine() {
    if (trials.userCode() != ALLOWED) {
      return refusal(trials.userCode(), 0);
    }
    return isPrivileged() || settings.paranoid() <= 0 ? null : lower(0);
  }

  private @Nullable String kernelSymbols() {
    if (access.showsKernelAddresses()) {
      return null;
    }
    String changes =
        (settings.kptrRestrict() > 0 ? " kernel.kptr_restrict=0" : "")
            + (settings.paranoid() > 1 ? " kernel.perf_event_paranoid=1" : "");
    return changes.isEmpty()
        ? "/proc/kallsyms is absent or masked. Give report the kernel's symbols with --kallsyms."
        : "sudo sysctl" + changes + (settings.kptrRestrict() > 1 ? "" : ", or run with CAP_SYSLOG");
  }

  private @Nullable String tracepoints() {
    String fault = access.tracepointFault();
    return fault == null ? null : fault.replace("; ", ";\n");
  }

  private @Nullable String counters() {
    if (trials.userCode() != ALLOWED) {
      return "Unknown, until perf events are allowed.";
    }
    return switch (trials.counters()) {
      case ALLOWED -> null;
      case SystemError.EBUSY -> "Another program has sole use of them.";
      default ->
          "The kernel has none that can sample. In a virtual machine, turn on its virtual PMU.\n"
              + "Until then unspool samples cpu-clock, with the same stacks.";
    };
  }

  private @Nullable String branches() {
    if (trials.branches() == ALLOWED) {
      return null;
    } else if (trials.userCode() != ALLOWED) {
      return counters();
    }
    return "They need counters with Intel's LBR, AMD's LbrExtV2 or Arm's BRBE, which few\n"
        + "virtual machines pass on. Without them, use `record -b --software-branches`.";
  }

  private void printLimits() {
    limit(
        "sample rate",
        settings.sampleRate() + " Hz",
        settings.sampleRate() >= USUAL_RATE
            ? null
            : "The kernel lowers it when samples are slow to take.\n"
                + "sudo sysctl kernel.perf_event_max_sample_rate=100000");
    limit(
        "kernel's chains",
        settings.kernelDepth() + " frames (kernel.perf_event_max_stack); -g has no such limit",
        null);
    boolean isFree = settings.lockedBytes() == Access.UNLIMITED || settings.paranoid() < 0;
    limit(
        "memory for rings",
        isFree
            ? "unlimited"
            : "%d KB a CPU, and %d KB more; unlimited with CAP_IPC_LOCK"
                .formatted(settings.ringKilobytes(), settings.lockedBytes() >> 10),
        isFree || settings.lockedBytes() + (settings.ringKilobytes() << 10) >= ROOMY_RING
            ? null
            : "Small rings lose samples under -g. Raise `ulimit -l`, or:\n"
                + "sudo sysctl kernel.perf_event_mlock_kb=8196");
    limit(
        "open files",
        settings.openFiles() + "; -p takes one for each event, thread and CPU",
        settings.openFiles() >= MANY_FILES ? null : "For many threads, raise `ulimit -Hn`.");
  }

  private void ability(String name, String use, @Nullable String remedy) {
    row(remedy == null ? "yes" : "no", name, use, remedy);
  }

  private void limit(String name, String value, @Nullable String remedy) {
    row(remedy == null ? "" : "low", name, value, remedy);
  }

  private void row(String status, String name, String text, @Nullable String remedy) {
    out.spaces(2).text(status, 2 - MARGIN).text(name, -NAME_WIDTH).line(text);
    if (remedy != null) {
      out.text(remedy.indent(MARGIN + 2));
    }
  }
}
