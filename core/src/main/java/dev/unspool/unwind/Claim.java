package dev.unspool.unwind;

import dev.unspool.dwarf.frame.RegisterRule;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.Architecture;
import dev.unspool.unwind.flow.Exit;
import java.util.ArrayList;
import java.util.List;

/** A row that a function's instructions imply, and the assumption under which they do. */
record Claim(Row row, Claim.Basis basis) {
  enum Basis {
    /** None: the processor could run from here to a return without a call. */
    PROOF,
    /** The calls on the way to a return come back. */
    RETURN,
    /** The function was called at the start of its symbol or its unwind entry. */
    ENTRY,
    /** A computed jump goes to the return address, which the function has popped. */
    JUMP_BACK,
    /** A computed jump is a tail call. */
    TAIL_CALL;

    /** Whether it rests on a guess about a computed jump, which may as well be a switch. */
    boolean isJump() {
      return this == JUMP_BACK || this == TAIL_CALL;
    }
  }

  static List<Claim> allAt(Site.Place place) {
    List<Claim> claims = new ArrayList<>();
    ImageCode image = place.image();
    Row byNextCall = image == null || place.isReturn() ? null : image.rowIfIndexed(place.address());
    if (byNextCall != null) {
      return List.of(new Claim(byNextCall, Basis.PROOF));
    }
    for (Exit exit : place.analyser().exits(place.address(), place.isReturn())) {
      Basis basis =
          switch (exit.kind()) {
            case SURE -> Basis.PROOF;
            case RETURN -> Basis.RETURN;
            case JUMP_BACK -> Basis.JUMP_BACK;
            case TAIL_CALL -> Basis.TAIL_CALL;
          };
      claims.add(new Claim(exit.row(), basis));
    }
    // A jump that ends an epilogue is no switch.
    boolean onlyJumps = !place.isReturn() && !claims.isEmpty() && claims.getFirst().basis.isJump();
    Row beforeTailCall = onlyJumps ? place.analyser().epilogueAt(place.address()) : null;
    if (beforeTailCall != null) {
      claims.addFirst(new Claim(beforeTailCall, Basis.RETURN));
    }
    if (image != null && (claims.isEmpty() || claims.getFirst().basis != Basis.PROOF)) {
      Row fromEntry = image.rowFromEntry(place.address(), place.isReturn());
      if (fromEntry != null && !claims.isEmpty() && claims.getFirst().isSkewed(fromEntry, place)) {
        return List.of();
      } else if (fromEntry != null) {
        claims.add(new Claim(fromEntry, Basis.ENTRY));
      }
    }
    claims.sort((one, other) -> one.basis.compareTo(other.basis));
    return List.copyOf(claims);
  }

  /** A computed call that pops its arguments puts both the way in and the way out off the mark. */
  private boolean isSkewed(Row fromEntry, Site.Place place) {
    return basis == Basis.RETURN
        && place.analyser().decoder().calleesMayPop()
        && row.cfa().countsFrom(fromEntry.cfa().register())
        && row.cfa().offset() != fromEntry.cfa().offset();
  }

  Evidence evidence(Architecture architecture) {
    if (basis == Basis.ENTRY) {
      return Evidence.ENTRY;
    }
    return row.cfa().countsFrom(architecture.fp()) ? Evidence.EXIT_BY_FRAME_POINTER : Evidence.EXIT;
  }

  /**
   * Whether it has a frame taken down. A claim of no frame is what comes of running on into the
   * next function, and of taking a switch for a tail call.
   */
  boolean popsFrame(Architecture architecture) {
    RegisterRule cfa = row.cfa();
    return cfa.countsFrom(architecture.sp())
        ? cfa.offset() > architecture.pushedByCall()
        : row.ruled() != 1 << architecture.sp();
  }
}
