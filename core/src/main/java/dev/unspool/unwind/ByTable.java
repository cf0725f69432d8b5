package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Row;
import dev.unspool.stack.End;
import dev.unspool.unwind.Step.Caller;
import java.util.List;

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
      // The callers are in the copy, though what the rule wants is not.
      return reason == End.RED_ZONE ? step : byProof(walk, frame, site, reason);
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
        byProof(walk, frame, site, above != null && !rises ? End.STACK_SWITCH : End.BAD_TABLE);
    // Assembly may push a return address and jump, in the place of a call.
    boolean isPushed =
        !(repaired instanceof Caller)
            && above != null
            && rises
            && !walk.isTrial()
            && walk.trial(caller, Trial.MANY_STEPS).reachesRoot();
    return isPushed ? found : repaired;
  }

  private static Step byProof(Walk walk, Registers frame, Site site, End otherwise) {
    boolean mayBeWrong = otherwise == End.BAD_TABLE || otherwise == End.STACK_SWITCH;
    List<Claim> claims = mayBeWrong ? site.claims() : List.of();
    if (!claims.isEmpty()
        && claims.getFirst().basis() == Claim.Basis.PROOF
        && walk.rows.follow(claims.getFirst().row(), frame, Evidence.EXIT) instanceof Caller found
        && walk.fit(found.frame(), frame, site) != Fit.NONE) {
      return found;
    }
    return new Step.Stop(otherwise);
  }
}
