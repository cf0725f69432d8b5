package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.FrameRecord;
import dev.unspool.stack.End;
import dev.unspool.unwind.Step.Caller;

/**
 * The last resort: the one word on the stack that is not ruled out as the return address, if the
 * walk from it reaches a root. A direct call of this very function rules out the computed calls
 * above it, which are on that walk.
 */
final class ByElimination implements Strategy {
  /** What i386's __kernel_vsyscall pushes. Python's trampolines push less. */
  private static final int SMALL_FRAME = 12;

  @Override
  public Step step(Walk walk, Registers frame, Site site) {
    if (walk.isTrial()
        || site.kind() == Site.Kind.MISSING
        || site.kind() == Site.Kind.DATA
        || site.failure() == End.STACK_SWITCH
        || walk.architecture.frameRecord() == FrameRecord.ANYWHERE) {
      return Step.PASS;
    }
    long slot =
        site.kind() == Site.Kind.COMPILED ? sole(walk, frame, site) : onTop(walk, frame, site);
    if (slot == 0
        || walk.hasCandidateInRegister(frame, site, walk.rows.stripped(walk.snapshot.word(slot)))) {
      return Step.PASS;
    }
    Step step = callerAt(walk, frame, site, slot);
    return step instanceof Caller found && walk.trial(found.frame(), Trial.MANY_STEPS).reachesRoot()
        ? found
        : Step.PASS;
  }

  /** A table that could not find the frame still tells where that has the saved registers. */
  private static Step callerAt(Walk walk, Registers frame, Site site, long slot) {
    Row row = site.row();
    return row != null && row.returnAddress().isAtCfa()
        ? walk.rows.follow(row, slot - row.returnAddress().offset(), frame, Evidence.SOLE_CANDIDATE)
        : new Caller(walk.rows.returningFrom(slot, frame), Evidence.SOLE_CANDIDATE);
  }

  /** Its slot, or 0 if there is none or more than one. */
  private static long sole(Walk walk, Registers frame, Site site) {
    long found = 0;
    Fit needed = Fit.POSSIBLE;
    for (long slot = frame.sp(); walk.snapshot.holds(slot); slot += walk.architecture.wordSize()) {
      Fit fit = walk.fit(walk.snapshot.word(slot), site);
      if (fit.compareTo(needed) >= 0
          && callerAt(walk, frame, site, slot) instanceof Caller candidate
          && !walk.trial(candidate.frame(), Trial.MANY_STEPS).isContradicted()) {
        if (found != 0) {
          return 0;
        }
        found = slot;
        needed = fit;
      }
    }
    return found;
  }

  /**
   * Nothing rules out the return addresses of a generated frame's callers. But a trampoline has
   * next to no frame, and no frame record that would compete. Code that can be read is no such
   * trampoline, or its instructions would have told.
   */
  private static long onTop(Walk walk, Registers frame, Site site) {
    if (frame.isSpAssumed() || site.place() != null) {
      return 0;
    }
    int word = walk.architecture.wordSize();
    long record = walk.hasFittingRecord(frame, site) ? walk.recordSlot(frame) : 0;
    for (long slot = frame.sp();
        slot - frame.sp() <= SMALL_FRAME && walk.snapshot.holds(slot);
        slot += word) {
      Site above = walk.siteAt(walk.rows.stripped(walk.snapshot.word(slot)), true);
      if (above != null && walk.fit(above, site) != Fit.NONE) {
        boolean isUnrivalled = record == 0 || site.kind() == Site.Kind.MISSING_VDSO;
        return above.kind() == Site.Kind.COMPILED && isUnrivalled ? slot : 0;
      }
    }
    return 0;
  }
}
