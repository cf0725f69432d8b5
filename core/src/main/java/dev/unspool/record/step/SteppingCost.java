package dev.unspool.record.step;

/**
 * What the samples with branch records in software have taken.
 *
 * @param samples those that were taken, before subsampling
 * @param empty those of them that found no branch
 * @param retraced samples whose thread left the foreseen path, and that were begun again
 * @param leaning samples in loops that are likely to miss the cache, and whose rate is unknown
 */
public record SteppingCost(long samples, long empty, long steps, long retraced, long leaning) {}
