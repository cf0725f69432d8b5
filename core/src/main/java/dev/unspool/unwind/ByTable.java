package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Row;
import dev.unspool.stack.End;
import dev.unspool.unwind.Step.Caller;

/** Follows the row of an unwind table, and repairs by the code what leads to no caller. */
final class ByTable implements Strategy {
  @Override
  public Step step(Walk walk, Registers frame, Site site) {
    Row row = site.row();
    if (row == null) {
      return Step.PASS;
    }
    Step step = walk.rows.follow(row, frame, Evidence.TABLE);
    if (!(step instanceof Caller found)) {
      End reason = ((Step.Pass) step).reason();
      if (reason == End.NO_REGISTERS) {
        return byFrameSize(walk, frame, site, row);
      }
      // The callers are in the copy, though what the rule wants is not.
      return reason == End.RED_ZONE ? step : byCode(walk, frame, site, reason);
    }
    Registers caller = found.frame();
    Site above = walk.siteAt(caller.pc(), caller.isReturn());
    boolean rises = caller.sp() >= frame.sp();
    if (!caller.isReturn() || (above != null && rises && above.canBeReturnedTo())) {
      boolean isOverwritten =
          site.mayInstallContext() && walk.trial(caller, Trial.MANY_STEPS).isContradicted();
      return isOverwritten ? new Step.Stop(End.STACK_SWITCH) : found;
    } else if (Roots.isRoot(walk, frame, site, row, caller.pc())) {
      return new Step.Stop(End.ROOT);
    }
    Step repaired =
        byCode(walk, frame, site, above != null && !rises ? End.STACK_SWITCH : End.BAD_TABLE);
    // Assembly may push a return address and jump, in the place of a call.
    boolean isPushed =
        !(repaired instanceof Caller)
            && above != null
            && rises
            && !walk.isTrial()
            && walk.trial(caller, Trial.MANY_STEPS).reachesRoot();
    return isPushed ? found : repaired;
  }

  /**
   * Of a blocked thread the kernel tells only sp and pc, so a rule that counts from the frame
   * pointer has nothing to count from. The prologue tells how far above sp the frame ends.
   */
  private static Step byFrameSize(Walk walk, Registers frame, Site site, Row row) {
    long size = frame.isSpAssumed() ? 0 : site.frameSize();
    return size > 0
            && walk.rows.follow(row, frame.sp() + size, frame, Evidence.ENTRY)
                instanceof Caller found
            && walk.fit(found.frame(), frame, site) != Fit.NONE
        ? found
        : new Step.Stop(End.NO_REGISTERS);
  }

  private static Step byCode(Walk walk, Registers frame, Site site, End otherwise) {
    boolean mayBeWrong = otherwise == End.BAD_TABLE || otherwise == End.STACK_SWITCH;
    Claim claim = mayBeWrong ? walk.certainClaim(frame, site) : null;
    if (claim != null
        && walk.rows.follow(claim.row(), frame, Evidence.EXIT) instanceof Caller found
        && walk.fit(found.frame(), frame, site) != Fit.NONE) {
      return found;
    }
    return new Step.Stop(otherwise);
  }
}
