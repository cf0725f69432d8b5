package dev.unspool.record.account;

import dev.unspool.perfdata.Event;
import org.jspecify.annotations.Nullable;

/**
 * One event whose time is accounted for.
 *
 * @param counts null where samples come from whole CPUs, and so only throttling can lose time
 * @param isPartial the user chose to sample only user code or only the kernel, while a clock counts
 *     both
 */
public record Account(Event event, @Nullable ThreadCounts counts, boolean isPartial) {}
