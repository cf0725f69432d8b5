package dev.unspool.record.step;

/**
 * A sample that is to be taken.
 *
 * @param period the nanoseconds of running that it stands for
 */
record SampleRequest(SteppedEvent source, int pid, int tid, int cpu, long period) {}
