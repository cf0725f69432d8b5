package dev.unspool.record.capture;

import dev.unspool.base.Failure;
import dev.unspool.linux.Proc;
import dev.unspool.linux.SystemError;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.SampleType;
import dev.unspool.record.event.Access;
import dev.unspool.record.event.BranchFilter;
import dev.unspool.record.event.BranchSampler;
import dev.unspool.record.event.EventSources;
import dev.unspool.record.event.PlannedEvent;
import dev.unspool.record.event.Planner;
import java.util.List;

/** Turns the kernel's bare error numbers into their likely cause and the way out. */
public final class Refusals {

  private static final List<Integer> LACKS_BRANCHES =
      List.of(SystemError.ENOENT, SystemError.ENODEV, SystemError.EINVAL, SystemError.EOPNOTSUPP);

  private Refusals() {}

  public static Failure ofEvent(PlannedEvent event, Target target, SystemError error) {
    return new Failure(
        "cannot open the event "
            + event.name()
            + ": "
            + error.getMessage()
            + (event.isProbe()
                ? ofProbe(error.errno())
                : advice(event.kernelAttr(), target, error.errno())));
  }

  private static String ofProbe(int errno) {
    return SystemError.isDenial(errno)
        ? "\nProbes need root, or CAP_SYS_ADMIN."
        : errno == SystemError.EMFILE
            ? "\nEach site of a probe takes a file for each thread. Raise `ulimit -n`."
            : "\nThe kernel cannot probe every instruction, nor files on every file system.";
  }

  static Failure ofRing(int size, int count, SystemError error) {
    return new Failure(
        "cannot map "
            + count
            + " rings of "
            + (size >> 10)
            + " KB: "
            + error.getMessage()
            + "\nThey count as locked memory. Ask for less with -m, or raise `ulimit -l` or"
            + " kernel.perf_event_mlock_kb.");
  }

  private static String advice(Attr attr, Target target, int errno) {
    long fields = attr.get(Field.SAMPLE_TYPE);
    if ((fields & SampleType.BRANCH_STACK) != 0 && LACKS_BRANCHES.contains(errno)) {
      if (BranchSampler.isPresent(EventSources.ofThisMachine())) {
        return "\nThis processor records branches only with -b, for the event "
            + BranchSampler.EVENT
            + ", which is the default. -g gives stacks on any machine.";
      }
      return "\nBranch stacks need a hardware event, on a processor that records such branches."
          + (BranchFilter.keepsCalls(attr.get(Field.BRANCH_SAMPLE_TYPE))
              ? " -g gives stacks on any machine, and -b --software-branches gives branches."
              : " Without one, add --software-branches.");
    }
    return switch (errno) {
      case SystemError.EACCES, SystemError.EPERM -> permission(attr, target, errno);
      case SystemError.ENOSYS ->
          "\nThis kernel was built without perf events, or a seccomp filter hides them.";
      case SystemError.ENOENT, SystemError.ENODEV ->
          target instanceof Target.Cpus chosen
                  && !chosen.cgroups().isEmpty()
                  && attr.get(Field.TYPE) == Event.SOFTWARE
              ? "\nThe perf_event controller is not active in that cgroup."
              : "\nThis machine does not support it; virtual ones often have no hardware counters."
                  + " Try -e cpu-clock.";
      case SystemError.EMFILE ->
          "\nEach event takes a file for each thread and CPU. Raise `ulimit -n`, or use -a.";
      case SystemError.EOVERFLOW ->
          "\nThe kernel walks "
              + Planner.kernelDepth()
              + " frames at most. Use call-graph=dwarf, which has no such limit, or raise"
              + " kernel.perf_event_max_stack.";
      case SystemError.ENOSPC -> "\nThe processor has no more breakpoint registers.";
      case SystemError.EBUSY -> "\nAnother program has sole use of its PMU.";
      case SystemError.ESRCH -> "\nThe target has ended.";
      default -> {
        if (attr.has(Field.PRECISE_IP)) {
          yield "\nTry it with less precision, or with the modifier P.";
        } else if (attr.get(Field.TYPE) == Event.BREAKPOINT) {
          yield "\nThe address must be aligned to the length, and x86 cannot watch reads alone.";
        }
        yield "\nIts PMU may be unable to take samples, or to do so for this target or clock.";
      }
    };
  }

  private static String permission(Attr attr, Target target, int errno) {
    long level = Proc.sysctl("perf_event_paranoid", 2);
    int allowing = target instanceof Target.Cpus ? 0 : attr.has(Field.EXCLUDE_KERNEL) ? 2 : 1;
    if (errno == SystemError.EPERM && Proc.hasSeccompFilter()) {
      return "\nA seccomp filter is in force, and probably forbids perf_event_open. In a container,"
          + " allow it with --cap-add PERFMON.";
    } else if (level > allowing) {
      return "\nkernel.perf_event_paranoid is "
          + level
          + ", and this needs "
          + allowing
          + " or less. Lower it with sysctl, or run with "
          + Access.capabilityFor(level)
          + " or as root.";
    } else if (attr.get(Field.TYPE) == Event.TRACEPOINT) {
      return "\nThe fields of this tracepoint need kernel.perf_event_paranoid -1, or CAP_PERFMON.";
    }
    return target instanceof Target.Tasks
        ? "\nAnother user's process can be recorded only with CAP_PERFMON or as root."
        : "\nA security module such as SELinux, or a kernel in lockdown, forbids it.";
  }
}
