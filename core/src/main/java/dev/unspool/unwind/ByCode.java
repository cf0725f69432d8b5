package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.Architecture;
import dev.unspool.stack.End;
import dev.unspool.unwind.Claim.Basis;
import dev.unspool.unwind.Step.Caller;

/**
 * Follows the {@link Claim}s of the instructions. A proof stands alone. Any other claim counts if
 * it puts a fitting return address in just the place that it names, and no other claim does so too.
 * The way to a return may have run on past a call that never comes back, into the next function. So
 * where no symbol tells the entry, a direct call on the stack gives the second opinion.
 */
final class ByCode implements Strategy {
  /** How far above the place that a claim names the return address of a direct call is sought. */
  private static final int RIVAL_BYTES = 256;

  @Override
  public Step step(Walk walk, Registers frame, Site site) {
    if (site.row() != null || site.claims().isEmpty()) {
      return Step.PASS;
    }
    Caller chosen = null;
    Basis basis = null;
    Step otherwise = Step.PASS;
    for (Claim claim : site.claims()) {
      // One jump may be a return or a tail call. Beside a better claim it is a switch.
      boolean isOutranked =
          claim.basis() == Basis.TAIL_CALL && chosen != null && basis != Basis.JUMP_BACK;
      if (isOutranked || !applies(walk, frame, site, claim)) {
        continue;
      }
      Step step = walk.rows.follow(claim.row(), frame, claim.evidence(walk.architecture));
      if (!(step instanceof Caller found)) {
        otherwise = failed(walk, claim, ((Step.Pass) step).reason(), otherwise);
      } else if (chosen != null) {
        if (found.frame().pc() != chosen.frame().pc()
            && holds(walk, frame, site, claim, found.frame())) {
          return new Step.Stop(site.failure());
        }
      } else if (!holds(walk, frame, site, claim, found.frame())) {
        otherwise = failed(walk, claim, site.failure(), otherwise);
      } else if (claim.basis() == Basis.PROOF || walk.isTrial()) {
        return found;
      } else {
        chosen = found;
        basis = claim.basis();
      }
    }
    if (chosen == null) {
      return Roots.isRoot(walk, frame, site) ? new Step.Stop(End.ROOT) : otherwise;
    } else if (chosen.frame().sp() == walk.recordSlot(frame) + walk.architecture.wordSize()) {
      site.noteOwnRecord();
    } else if (chosen.evidence() == Evidence.EXIT
        && walk.certainClaim(frame, site) == null
        && ByDirectCall.upTo(walk, frame, site, chosen.frame().sp() + RIVAL_BYTES)
            instanceof Caller rival
        && rival.frame().pc() != chosen.frame().pc()) {
      return new Step.Stop(site.failure());
    }
    return chosen;
  }

  private static boolean applies(Walk walk, Registers frame, Site site, Claim claim) {
    Row row = claim.row();
    Architecture architecture = walk.architecture;
    if (frame.isSpAssumed()
        && site.kind() == Site.Kind.GENERATED
        && !row.cfa().countsFrom(architecture.fp())) {
      return walk.rows.returnSlot(row, frame) == walk.recordSlot(frame);
    } else if (claim.basis() != Basis.TAIL_CALL) {
      return true;
    }
    // An interpreter pops an operand and jumps to its next handler, but restores no register.
    return site.kind() == Site.Kind.COMPILED
        ? claim.popsFrame(architecture) || !walk.hasFittingRecord(frame, site)
        : row.rule(architecture.fp()) != null && claim.popsFrame(architecture);
  }

  private static boolean holds(
      Walk walk, Registers frame, Site site, Claim claim, Registers caller) {
    Site above = caller.sp() < frame.sp() ? null : walk.siteAt(caller.pc(), true);
    if (above == null || !above.canBeReturnedTo()) {
      return false;
    } else if (claim.basis() == Basis.PROOF) {
      return true;
    } else if (claim.basis() == Basis.JUMP_BACK && above.call() == null) {
      return false;
    }
    return switch (walk.fit(above, site)) {
      case NONE -> false;
      // Before a switch, the link register still has the address of the function's own last call.
      case POSSIBLE ->
          (claim.basis() != Basis.TAIL_CALL || claim.row().returnAddress().inMemory())
              && walk.trial(caller, Trial.FEW_STEPS).goesOn();
      // In a register, the right address says nothing of the stack pointer.
      case CERTAIN ->
          claim.row().returnAddress().inMemory() || walk.trial(caller, Trial.FEW_STEPS).goesOn();
    };
  }

  /**
   * Where the code is clear about the frame, whatever else lies on the stack is not its return
   * address, and might well be that of a caller further up.
   */
  private static Step failed(Walk walk, Claim claim, End reason, Step before) {
    boolean isClear =
        claim.basis() == Basis.PROOF
            || (!claim.basis().isJump() && claim.popsFrame(walk.architecture));
    if (before instanceof Step.Stop || !isClear) {
      return before;
    }
    return reason == End.RED_ZONE ? new Step.Pass(reason) : new Step.Stop(reason);
  }
}
