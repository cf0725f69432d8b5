package dev.unspool.record;

import dev.unspool.perfdata.EventCost;
import dev.unspool.record.capture.Losses;
import dev.unspool.record.step.SteppingCost;
import dev.unspool.record.stop.StopCost;
import dev.unspool.record.store.StoredCounts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a recording went.
 *
 * @param status the command's, as a shell reports it; 0 without one, or if its time was up
 * @param path the file that was written last
 * @param files how many were written; the names of several differ only after their last dot
 * @param bytes in all files
 * @param stops null unless threads were stopped
 * @param stepping null unless branches were recorded in software
 * @param events their names; {@code costs} has an entry for each
 * @param ringSize bytes for each CPU
 * @param lacksKernel the first event was to sample the kernel too, and could not
 * @param cpuNanos of the command and of the children that it waited for, or of the tasks that were
 *     attached to; -1 if it is not known
 */
public record Result(
    int status,
    String path,
    int files,
    long bytes,
    StoredCounts tally,
    Losses losses,
    @Nullable StopCost stops,
    @Nullable SteppingCost stepping,
    List<String> events,
    List<EventCost> costs,
    int ringSize,
    boolean lacksKernel,
    long wallNanos,
    long cpuNanos) {}
