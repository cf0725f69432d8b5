package dev.unspool.spark;

import java.io.Serializable;
import java.util.List;

/**
 * What some of the inputs add up to. Faults travel with the sums, not in an accumulator, so that
 * they too count once however often a task is run.
 *
 * @param profile as the local merge writes it; empty if no input could be read
 * @param faults one for each input that was skipped
 */
@SuppressWarnings("ArrayRecordComponent") // parts are never compared
record PartialProfile(
    byte[] profile, long samples, int stacks, List<String> faults, List<String> warnings)
    implements Serializable {}
