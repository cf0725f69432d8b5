package dev.unspool.pipeline;

/** Whether the processes that the records tell of can still be looked at. */
public enum InputMode {
  /** The records come from the kernel's rings, and their processes run on this machine now. */
  LIVE,

  /** The records come from a file or a pipe. Their pids mean nothing here. */
  STORED
}
