package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.FrameRecord;
import dev.unspool.process.AddressSpace;
import dev.unspool.process.Mapping;
import dev.unspool.stack.End;
import dev.unspool.unwind.Step.Caller;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One sample as the strategies see it, and the tests to which they put a candidate. */
final class Walk {
  /** The strongest evidence first. */
  private static final List<Strategy> STRATEGIES =
      List.of(
          new ByTable(),
          new ByCode(),
          new BySignalFrame(),
          new ByDirectCall(),
          new ByFramePointer(),
          new ByElimination());

  private static final Trial UNTRIED = new Trial(0, null, false);

  final Snapshot snapshot;
  final Architecture architecture;
  final RowReader rows;
  private final SiteCache cache;
  private final AddressSpace space;
  private final CallTargets calls;
  private boolean isTrial;

  Walk(SiteCache cache, AddressSpace space, Snapshot snapshot, Registers sampled) {
    this.cache = cache;
    this.space = space;
    this.snapshot = snapshot;
    architecture = snapshot.architecture();
    rows = new RowReader(snapshot, space, sampled);
    calls = new CallTargets(cache, space, architecture);
  }

  /** The caller of a frame, or else the end of the stack: never a pass. */
  Step step(Registers frame, Site site) {
    Row row = site.row();
    if (row != null && row.isOutermost()) {
      return new Step.Stop(End.ROOT);
    }
    End reason = End.NO_TABLE;
    for (int i = 0; i < STRATEGIES.size(); i++) {
      Step step = STRATEGIES.get(i).step(this, frame, site);
      if (!(step instanceof Step.Pass pass)) {
        return step;
      }
      reason = reason == End.NO_TABLE ? pass.reason() : reason;
    }
    return new Step.Stop(reason == End.NO_TABLE ? site.failure() : reason);
  }

  /** Within a trial the first plausible caller is taken, since it is never shown. */
  boolean isTrial() {
    return isTrial;
  }

  /** The site of an address, if that lies in executable memory. */
  @Nullable Site siteAt(long address, boolean isReturn) {
    Mapping mapping = space.at(address);
    return mapping != null && mapping.executable() ? cache.site(mapping, address, isReturn) : null;
  }

  Fit fit(Site caller, Site callee) {
    return calls.fit(caller, callee);
  }

  /** How well a word or a register would do as the return address of a frame. */
  Fit fit(long word, Site callee) {
    Site site = siteAt(rows.stripped(word), true);
    return site == null ? Fit.NONE : fit(site, callee);
  }

  Fit fit(Registers caller, Registers frame, Site callee) {
    return caller.sp() < frame.sp() ? Fit.NONE : fit(caller.pc(), callee);
  }

  /** A proof, or else a way to a return that agrees with the way from the function's entry. */
  @Nullable Claim certainClaim(Registers frame, Site site) {
    List<Claim> claims = site.claims();
    if (claims.isEmpty()) {
      return null;
    }
    Claim first = claims.getFirst();
    boolean isConfirmed =
        first.basis() == Claim.Basis.RETURN
            && claims.stream().anyMatch(claim -> claim.basis() == Claim.Basis.ENTRY)
            && claimsAgreeOn(rows.returnSlot(first.row(), frame), frame, site);
    return first.basis() == Claim.Basis.PROOF || isConfirmed ? first : null;
  }

  /** False if the code puts the return address anywhere but in this slot. */
  boolean claimsAgreeOn(long slot, Registers frame, Site site) {
    for (Claim claim : site.claims()) {
      if (!claim.basis().isJump() && (slot == 0 || rows.returnSlot(claim.row(), frame) != slot)) {
        return false;
      }
    }
    return true;
  }

  /** Where the frame pointer puts the return address, or 0 if it points to no frame record. */
  long recordSlot(Registers frame) {
    long fp = frame.get(architecture.fp());
    boolean mayBeRecord = fp >= frame.sp() && fp % architecture.wordSize() == 0;
    return mayBeRecord && architecture.frameRecord() != FrameRecord.NONE
        ? fp + architecture.wordSize()
        : 0;
  }

  boolean hasFittingRecord(Registers frame, Site site) {
    long slot = recordSlot(frame);
    return snapshot.holds(slot) && fit(snapshot.word(slot), site) != Fit.NONE;
  }

  /** Whether the word in a slot could be a frame's return address, for all that can be shown. */
  boolean isCandidate(long slot, Registers frame, Site site) {
    if (fit(snapshot.word(slot), site) == Fit.NONE) {
      return false;
    }
    // Only where the return address ends a frame does its slot tell the caller's stack pointer.
    return architecture.frameRecord() == FrameRecord.ANYWHERE
        || !trial(rows.returningFrom(slot, frame), Trial.MANY_STEPS).isContradicted();
  }

  /**
   * Whether the return address could be in a register, as it is in a leaf on Arm, and in code that
   * has popped it. {@code known} is a candidate that need not be told.
   */
  boolean hasCandidateInRegister(Registers frame, Site site, long known) {
    for (int number = 0; !frame.isReturn() && number < architecture.pc(); number++) {
      if (isCandidateInRegister(number, frame, site, known)) {
        return true;
      }
    }
    return false;
  }

  boolean isCandidateInRegister(int number, Registers frame, Site site, long known) {
    long value = rows.stripped(frame.get(number));
    return frame.knows(number) && value != known && fit(value, site) != Fit.NONE;
  }

  /** Walks on from a doubtful caller. */
  Trial trial(Registers start, int steps) {
    if (isTrial) {
      return UNTRIED;
    }
    isTrial = true;
    try {
      return walkFrom(start, steps);
    } finally {
      isTrial = false;
    }
  }

  /** Only tables can contradict: after a guess of the trial's own, that guess may be at fault. */
  private Trial walkFrom(Registers start, int limit) {
    Registers frame = start;
    Site site = siteAt(frame.pc(), frame.isReturn());
    boolean isByTables = true;
    for (int steps = 0; site != null; steps++) {
      if (steps == limit) {
        return new Trial(steps, null, false);
      } else if (isByTables && misplacesFrame(frame, site)) {
        return new Trial(steps, End.BAD_TABLE, true);
      }
      Step step = step(frame, site);
      if (!(step instanceof Caller caller)) {
        End end = ((Step.Stop) step).end();
        Row row = site.row();
        if (end == End.ROOT && steps == 0 && (row == null || !row.isOutermost())) {
          return new Trial(0, End.NO_TABLE, false); // a wrong stack pointer finds zeros too
        }
        boolean isNonsense = end == End.BAD_TABLE || end == End.STACK_SWITCH;
        return new Trial(steps, end, isByTables && isNonsense && row != null);
      }
      isByTables &= caller.evidence() == Evidence.TABLE;
      frame = caller.frame();
      Site callee = site;
      site = siteAt(frame.pc(), frame.isReturn());
      if (site != null && frame.isReturn() && fit(site, callee) == Fit.NONE) {
        return new Trial(steps, End.BAD_TABLE, isByTables);
      }
    }
    return new Trial(0, End.UNMAPPED, true);
  }

  /**
   * A row that counts from the frame pointer leads on from any stale return address. But the
   * function's code also fixes the distance between its frame pointer and its stack pointer.
   */
  private boolean misplacesFrame(Registers frame, Site site) {
    Row row = site.row();
    if (row == null || !row.cfa().countsFrom(architecture.fp()) || frame.exactSp() == 0) {
      return false;
    }
    long size = site.frameSize();
    long cfa = frame.get(architecture.fp()) + row.cfa().offset();
    return size != 0 && !frame.isSpAssumed() && cfa != frame.sp() + size;
  }
}
