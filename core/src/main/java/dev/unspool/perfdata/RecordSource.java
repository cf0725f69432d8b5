package dev.unspool.perfdata;

import org.jspecify.annotations.Nullable;

/** A stream of records: a file, a pipe, the kernel's rings, or a stage that wraps one of them. */
public interface RecordSource {
  /** The next record, which the caller now owns, or null at the end. */
  @Nullable RawRecord next();
}
