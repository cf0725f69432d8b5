package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Row;
import java.util.List;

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
    // At a call a table is right unless the code disputes it. Elsewhere the code must confirm it.
    List<Claim> claims = site.claims();
    return !frame.isSpAssumed()
        && isFiller(walk, found)
        && (frame.isReturn() || (!claims.isEmpty() && !claims.getFirst().basis().isJump()))
        && walk.claimsAgreeOn(walk.rows.returnSlot(row, frame), frame, site);
  }

  /**
   * For a frame without a table, none of whose claims has led to a caller. Code that is jumped to,
   * as Haskell's and an interpreter's handlers are, has no frame and any word on top of the stack.
   */
  static boolean isRoot(Walk walk, Registers frame, Site site) {
    Claim claim = site.claims().getFirst();
    if (frame.isSpAssumed()
        || site.kind() != Site.Kind.COMPILED
        || claim.basis().isJump()
        || !walk.claimsAgreeOn(walk.rows.returnSlot(claim.row(), frame), frame, site)
        || !(walk.rows.follow(claim.row(), frame, Evidence.EXIT) instanceof Step.Caller found)
        || !isFiller(walk, found.frame().pc())) {
      return false;
    } else if (claim.basis() == Claim.Basis.ENTRY) {
      return site.claims().size() == 1; // it never returns
    }
    boolean isPlanted = walk.siteAt(found.frame().pc(), true) != null;
    return claim.popsFrame(walk.architecture)
        && (isPlanted || walk.certainClaim(frame, site) != null);
  }

  private static boolean isFiller(Walk walk, long word) {
    Site site = walk.siteAt(word, true);
    return site != null ? site.isPlanted() : word >>> ADDRESS_BITS != 0 || word < PAGE;
  }
}
