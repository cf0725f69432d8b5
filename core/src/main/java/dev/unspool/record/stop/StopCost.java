package dev.unspool.record.stop;

/**
 * What stopping threads has cost.
 *
 * @param stops those that gave a sample
 * @param ranNanos the CPU time of the threads that could be stopped
 * @param stopNanos the running that they missed, and the time that it took us to stop them
 * @param lookNanos the time that it took to find them, while there was no idle CPU for that
 * @param failures attempts that came to nothing for a cause that the user may be able to remove
 * @param failure the commonest such cause, or ""
 */
public record StopCost(
    long stops, long ranNanos, long stopNanos, long lookNanos, long failures, String failure) {}
