package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.x86.I386;
import dev.unspool.unwind.flow.Exit;
import dev.unspool.unwind.flow.Exit.Certainty;
import dev.unspool.unwind.flow.Reach.Fit;
import org.jspecify.annotations.Nullable;

/** One frame, a candidate for its caller, and the checks that every method puts it through. */
final class Step {
  private static final int MAX_ALIGNMENT = 64;

  final Registers frame = new Registers();
  final Registers caller = new Registers();

  private final Walk walk;
  private final @Nullable Probe probe;
  private Origin origin = Origin.TABLE;
  private String method = "";

  /** Without a probe, as within one, it takes the first plausible caller. */
  Step(Walk walk, @Nullable Probe probe) {
    this.walk = walk;
    this.probe = probe;
  }

  /** How the last caller was found. */
  Origin origin() {
    return origin;
  }

  /** The same in words. */
  String method() {
    return method;
  }

  boolean byFrameRecord() {
    Row record = walk.conventions().frameRecord;
    return record != null
        && recordSlot() != 0
        && frame.step(record, caller) == null
        && callerSite() != null;
  }

  /** Where the frame pointer puts the return address, or 0 if it points to no record. */
  long recordSlot() {
    int word = walk.architecture().wordSize();
    long fp = frame.get(walk.architecture().fp());
    return walk.conventions().frameRecord != null && fp >= frame.sp() && fp % word == 0
        ? fp + word
        : 0;
  }

  boolean isUncopied(long slot) {
    return !walk.snapshot.holds(slot) && walk.snapshot.whyMissing(slot) == End.DUMP_EXHAUSTED;
  }

  boolean leadsToRoot(long slot) {
    frame.returnTo(walk.snapshot.word(slot), slot + walk.architecture().wordSize(), caller);
    return probe == null || probe.reachesRoot(caller);
  }

  /** The less certain the method, the more the caller must show for itself. */
  boolean accepts(Site site, Certainty certainty) {
    Site candidate = callerSite();
    if (candidate == null || certainty == Certainty.SURE) {
      return candidate != null;
    }
    return switch (fit(candidate, site)) {
      case NONE -> false;
      case POSSIBLE -> goesOn();
      // In a link register the right address says nothing of the stack pointer.
      case CERTAIN -> certainty == Certainty.LIKELY || goesOn();
    };
  }

  @Nullable Site callerSite() {
    return rises() ? walk.returnSite(caller.pc()) : null;
  }

  @Nullable Site returnSiteIn(long slot) {
    return walk.snapshot.holds(slot)
        ? walk.returnSite(frame.stripped(walk.snapshot.word(slot)))
        : null;
  }

  boolean rises() {
    return caller.sp() >= frame.sp();
  }

  Fit fit(Site candidate, Site callee) {
    return candidate.fit(callee, walk.architecture().modeBit());
  }

  @Nullable End foundBy(Exit exit) {
    boolean usesFp = exit.row().cfa().countsFrom(walk.architecture().fp());
    return found(usesFp ? Origin.FRAME_POINTER : Origin.ANALYSED, "the instructions up to an exit");
  }

  @Nullable End found(Origin how, String inWords) {
    origin = how;
    method = inWords;
    return null;
  }

  boolean goesOn() {
    return probe == null || probe.goesOn(caller);
  }

  /**
   * After a frame record. A function that realigns the stack may have put a copy of the return
   * address there, and then the caller's frame starts above the original.
   */
  void undoRealignment(long recordSlot) {
    Snapshot stack = walk.snapshot;
    int word = walk.architecture().wordSize();
    long limit = walk.architecture().hasLr() ? 0 : recordSlot + word + MAX_ALIGNMENT;
    for (long slot = recordSlot + word; slot <= limit && stack.holds(slot); slot += word) {
      if (stack.word(slot) == caller.pc()) {
        if (probe == null ? !I386.INSTANCE.equals(walk.architecture()) : probe.goesOn(caller)) {
          return;
        }
        caller.moveSp(slot + word);
      }
    }
  }
}
