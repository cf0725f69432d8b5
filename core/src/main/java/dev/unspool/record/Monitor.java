package dev.unspool.record;

import dev.unspool.perfdata.Header;
import dev.unspool.pipeline.KernelListener;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.record.store.SwitchRequests;

/** Sees a recording as it is made: each record and each unwound sample, after the file has. */
public interface Monitor extends SampleSink {
  default KernelListener kernel() {
    return KernelListener.NONE;
  }

  /** Is called before the first record. */
  default void started(Header header, SwitchRequests requests) {}
}
