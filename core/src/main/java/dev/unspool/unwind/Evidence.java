package dev.unspool.unwind;

import dev.unspool.stack.Origin;

/** What vouches for a caller. */
enum Evidence {
  TABLE(Origin.TABLE, "the table"),
  EXIT(Origin.ANALYSED, "the instructions up to an exit"),
  EXIT_BY_FRAME_POINTER(Origin.FRAME_POINTER, "the instructions up to an exit"),
  ENTRY(Origin.ANALYSED, "the instructions from the function's entry"),
  FRAME_POINTER(Origin.FRAME_POINTER, "the frame pointer"),
  SIGNAL_FRAME(Origin.ANALYSED, "the layout of a signal frame"),
  SOLE_CANDIDATE(Origin.ANALYSED, "the one return address that is not ruled out");

  final Origin origin;
  final String inWords;

  Evidence(Origin origin, String inWords) {
    this.origin = origin;
    this.inWords = inWords;
  }
}
