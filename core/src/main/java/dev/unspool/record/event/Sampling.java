package dev.unspool.record.event;

import dev.unspool.linux.Host;
import java.util.List;

/**
 * What is sampled. An event's own terms override the rate, the call graph and the branches.
 *
 * @param events lists in perf's syntax; none for cycles, or cpu-clock where there are no cycles
 * @param frequency samples a second, or 0; the kernel's limit is taken for anything above it
 * @param period events a sample, or 0
 * @param keepsStacks store registers and dumps, instead of the stacks unwound from them
 * @param offCpu add an event for the time that threads spend waiting
 * @param fields further {@link dev.unspool.perfdata.SampleType} bits of every sample
 * @param clock the id of the clock for the times
 */
public record Sampling(
    List<String> events,
    long frequency,
    long period,
    CallGraph callGraph,
    Branches branches,
    boolean keepsStacks,
    boolean offCpu,
    long fields,
    int clock) {
  public static final int USUAL_CLOCK = Host.CLOCK_MONOTONIC;
  public static final long HIGHEST_FREQUENCY = Long.MAX_VALUE;
}
