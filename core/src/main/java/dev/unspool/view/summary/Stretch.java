package dev.unspool.view.summary;

import dev.unspool.profile.ThreadStates.Life;

/** A stretch of the wall time, and the thread to which it is due. */
record Stretch(Life thread, long start, long end) {
  long length() {
    return end - start;
  }
}
