package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Row;

/**
 * Knows the outermost frame of a stack that no table marks so: the entry of a fiber or coroutine,
 * or a start routine. Nothing has called it, so whoever made the stack has put something else where
 * its return address would be. That counts only if the place is beyond doubt.
 */
final class Roots {
  /** No code lies in the first page, or at an address of more bits than this. */
  private static final int PAGE = 4096;

  private static final int ADDRESS_BITS = 57;

  private Roots() {}

  /** For a frame whose table has led to something that is no return address. */
  static boolean isRoot(Walk walk, Registers frame, Site site, Row row, long found) {
    if (frame.isSpAssumed() || !isFiller(walk, found)) {
      return false;
    }
    long slot = walk.rows.returnSlot(row, frame);
    boolean isConfirmed = false;
    boolean isDisputed = false;
    for (Claim claim : site.claims()) {
      boolean agrees = walk.rows.returnSlot(claim.row(), frame) == slot;
      isConfirmed |= agrees;
      isDisputed |= !agrees && claim.basis() == Claim.Basis.PROOF;
    }
    // A table is right at a call, and zero is the usual mark of a stack's end.
    return !isDisputed
        && (isConfirmed || (frame.isReturn() && (found == 0 || site.claims().isEmpty())));
  }

  /** For a frame without a table, none of whose claims has led to a caller. */
  static boolean isRoot(Walk walk, Registers frame, Site site) {
    int agreeing = 0;
    for (Claim claim : site.claims()) {
      if (claim.basis() != Claim.Basis.JUMP_BACK) {
        if (!(walk.rows.follow(claim.row(), frame, Evidence.EXIT) instanceof Step.Caller found)
            || !isFiller(walk, found.frame().pc())) {
          return false;
        }
        boolean isPlanted = walk.siteAt(found.frame().pc(), true) != null;
        boolean neverReturns = site.claims().size() == 1 && claim.basis() == Claim.Basis.ENTRY;
        agreeing += neverReturns || (isPlanted && claim.popsFrame(walk.architecture)) ? 2 : 1;
      }
    }
    return agreeing >= 2 && !frame.isSpAssumed() && site.kind() == Site.Kind.COMPILED;
  }

  private static boolean isFiller(Walk walk, long word) {
    Site site = walk.siteAt(word, true);
    return site != null ? site.isPlanted() : word >>> ADDRESS_BITS != 0 || word < PAGE;
  }
}
