package dev.unspool.record.event;

import dev.unspool.linux.Host;
import java.util.List;
import java.util.Set;

/**
 * What is sampled. An event's own terms override the rate, the call graph and the branches.
 *
 * @param events none for cycles, or cpu-clock where there are no cycles
 * @param frequency samples a second, or 0; the kernel's limit is taken for anything above it
 * @param period events a sample, or 0
 * @param clock the id of the clock for the times
 */
public record Sampling(
    List<EventSelector> events,
    long frequency,
    long period,
    CallGraph callGraph,
    Branches branches,
    Set<Flag> flags,
    SampleFields fields,
    int clock) {
  public static final int USUAL_CLOCK = Host.CLOCK_MONOTONIC;
  public static final long HIGHEST_FREQUENCY = Long.MAX_VALUE;

  public enum Flag {
    /** Store registers and dumps, instead of the stacks unwound from them. */
    KEEP_STACKS,
    /** Add an event for the time that threads spend waiting. */
    OFF_CPU,
    /** Do not add one for the wake-ups that end those waits. */
    NO_WAKERS,
    /** Store the arguments of each program that is started. */
    COMMAND_LINES,
    ALL_USER,
    ALL_KERNEL,
    /** Leave the kernel's frames out of stacks. */
    USER_CALLCHAINS,
    KERNEL_CALLCHAINS,
    /** Refuse a frequency that the kernel would not allow. */
    STRICT_FREQUENCY,
    NO_SAMPLES,
    /** Leave out the samples of the recorder itself. */
    EXCLUDE_SELF,
    /** Counters that samples read tell for how long they were enabled and running. */
    RUNNING_TIME,
    /** Record each context switch, each new namespace, each mapping of data. */
    SWITCH_EVENTS,
    NAMESPACES,
    DATA_MMAP,
    /** Tell how each event was opened. */
    VERBOSE
  }

  /** Events in perf's syntax, with all else as usual. */
  public static Sampling of(
      List<String> events, long frequency, CallGraph callGraph, Branches branches) {
    return new Sampling(
        EventSelector.unfiltered(events),
        frequency,
        0,
        callGraph,
        branches,
        Set.of(),
        SampleFields.NONE,
        USUAL_CLOCK);
  }

  public boolean has(Flag flag) {
    return flags.contains(flag);
  }

  public boolean offCpu() {
    return has(Flag.OFF_CPU);
  }
}
