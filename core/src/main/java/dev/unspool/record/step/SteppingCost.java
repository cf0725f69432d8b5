package dev.unspool.record.step;

/**
 * What branch records in software have cost.
 *
 * @param samples those that were taken, before subsampling
 * @param empty those of them that found no branch
 * @param retraced samples whose thread left the foreseen path, and that were begun again
 * @param ticks the times that a clock found a thread running
 * @param exits the threads that ended
 * @param ranNanos the time that the recorded threads ran their own code
 * @param heldNanos the running that they missed while they were held
 * @param failures attempts that came to nothing for a cause that the user may be able to remove
 * @param failure the commonest such cause, or ""
 */
public record SteppingCost(
    long samples,
    long empty,
    long steps,
    long retraced,
    long ticks,
    long exits,
    long ranNanos,
    long heldNanos,
    long failures,
    String failure) {}
