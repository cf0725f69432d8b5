package dev.unspool.unwind;

import dev.unspool.stack.End;

/**
 * Takes the frame record that the frame pointer points to. If the function has not made that record
 * it is a caller's, and following it would skip frames. The true return address would then lie
 * below the record or in a register, so any other candidate there rules the step out. But that
 * would be so in every sample, and one without a rival settles it for that address.
 */
final class ByFramePointer implements Strategy {
  private static final int MAX_ALIGNMENT = 64;

  @Override
  public Step step(Walk walk, Registers frame, Site site) {
    long slot = site.row() == null ? walk.recordSlot(frame) : 0;
    if (slot == 0) {
      return Step.PASS;
    }
    Step step =
        walk.rows.follow(Conventions.frameRecord(walk.architecture), frame, Evidence.FRAME_POINTER);
    if (!(step instanceof Step.Caller found)) {
      boolean isUncopied = ((Step.Pass) step).reason() == End.DUMP_EXHAUSTED;
      return isUncopied && site.failure() == End.NO_TABLE && !hasRival(walk, frame, site, slot, 0)
          ? step
          : Step.PASS;
    }
    Registers caller = found.frame();
    if (walk.fit(caller, frame, site) == Fit.NONE) {
      return Step.PASS;
    } else if (!walk.isTrial() && !site.ownsRecord()) {
      if (hasRival(walk, frame, site, slot, caller.pc())) {
        return Step.PASS;
      }
      site.noteOwnRecord();
    }
    caller.assumeSp();
    return withoutRealignment(walk, found, slot);
  }

  private static boolean hasRival(Walk walk, Registers frame, Site site, long record, long found) {
    int word = walk.architecture.wordSize();
    for (long slot = frame.sp(); slot < record - word && walk.snapshot.holds(slot); slot += word) {
      if (walk.isCandidate(slot, frame, site)) {
        return true;
      }
    }
    // Where the code cannot be read, any address in it fits, and a runtime's registers hold many.
    return site.place() != null
        ? walk.hasCandidateInRegister(frame, site, found)
        : walk.isCandidateInRegister(walk.architecture.lr(), frame, site, found);
  }

  /**
   * A function that realigns the stack may have put a copy of the return address into its record,
   * and then the caller's frame starts above the original.
   */
  private static Step withoutRealignment(Walk walk, Step.Caller found, long record) {
    Registers caller = found.frame();
    int word = walk.architecture.wordSize();
    long last = walk.architecture.hasLr() ? 0 : record + word + MAX_ALIGNMENT;
    boolean isSound = walk.trial(caller, Trial.FEW_STEPS).goesOn();
    Site above = walk.siteAt(caller.pc(), true);
    boolean isInDoubt =
        (!isSound || walk.isTrial()) && above != null && above.kind() == Site.Kind.COMPILED;
    for (long slot = record + word; slot <= last && walk.snapshot.holds(slot); slot += word) {
      if (isInDoubt && walk.snapshot.word(slot) == caller.pc()) {
        Registers moved = new Registers(caller, caller.pc(), slot + word, true);
        return walk.trial(moved, Trial.FEW_STEPS).goesOn()
            ? new Step.Caller(moved, found.evidence())
            : Step.PASS;
      }
    }
    return isSound ? found : Step.PASS;
  }
}
