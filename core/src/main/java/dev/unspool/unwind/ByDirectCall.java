package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Row;

/**
 * For a function whose start no symbol tells, and whose way out cannot be followed. A word on the
 * stack, or the link register, is the return address if it follows a direct call, and the code from
 * that call's target to the frame's address puts it in exactly that place.
 */
final class ByDirectCall implements Strategy {
  @Override
  public Step step(Walk walk, Registers frame, Site site) {
    return site.place() == null || site.row() != null
        ? Step.PASS
        : upTo(walk, frame, site, Long.MAX_VALUE);
  }

  /** Looks no further up the stack than {@code limit}. */
  static Step upTo(Walk walk, Registers frame, Site site, long limit) {
    long lr = frame.get(walk.architecture.lr());
    Step step = lr == Snapshot.UNKNOWN ? Step.PASS : enteredFrom(walk, frame, site, lr, 0);
    // A frame record is the function's own or a caller's, so the return address is not above it.
    long last =
        walk.hasFittingRecord(frame, site) ? Math.min(limit, walk.recordSlot(frame)) : limit;
    for (long slot = frame.sp();
        step instanceof Step.Pass && slot <= last && walk.snapshot.holds(slot);
        slot += walk.architecture.wordSize()) {
      step = enteredFrom(walk, frame, site, walk.snapshot.word(slot), slot);
    }
    return step;
  }

  private static Step enteredFrom(Walk walk, Registers frame, Site site, long word, long slot) {
    Site above = walk.siteAt(walk.rows.stripped(word), true);
    Row row =
        above == null || walk.fit(above, site) == Fit.NONE ? null : site.rowIfCalledFrom(above);
    return above != null
            && row != null
            && walk.rows.returnSlot(row, frame) == slot
            && walk.rows.follow(row, frame, Evidence.ENTRY) instanceof Step.Caller found
            && found.frame().pc() == walk.rows.stripped(word)
            && (walk.fit(above, site) == Fit.CERTAIN
                || walk.trial(found.frame(), Trial.FEW_STEPS).goesOn())
        ? found
        : Step.PASS;
  }
}
