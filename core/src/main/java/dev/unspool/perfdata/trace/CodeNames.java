package dev.unspool.perfdata.trace;

import org.jspecify.annotations.Nullable;

/** Names the addresses that a tracepoint prints with {@code %ps} or {@code %pS}. */
public interface CodeNames {
  @Nullable String at(long address, boolean withOffset);
}
