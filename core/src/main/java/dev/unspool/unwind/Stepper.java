package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Row;
import dev.unspool.elf.Binary;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.aarch64.Aarch64;
import dev.unspool.process.Mapping;
import dev.unspool.unwind.flow.Exit;
import dev.unspool.unwind.flow.Exit.Certainty;
import dev.unspool.unwind.flow.Reach.Fit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the caller of one frame: by its table, or else by the first other method whose answer can
 * be verified. When in doubt it stops, since short is better than wrong.
 */
final class Stepper {
  private final UnreadCode unread;
  private final Step step;
  private final Walk walk;
  private final Registers frame;
  private final Registers caller;

  Stepper(Walk walk, Step step) {
    this.step = step;
    this.walk = walk;
    unread = new UnreadCode(walk, step);
    frame = step.frame;
    caller = step.caller;
  }

  /** Fills in the step's caller from its frame, or says why the stack ends there. */
  @Nullable End step(Mapping mapping, Site site) {
    Row row = site.row();
    if (row != null) {
      return byTable(row, site);
    }
    Binary.Kind kind = mapping.binary().kind();
    if (kind == Binary.Kind.JIT || kind == Binary.Kind.JIT_LOAD) {
      return unread.inGeneratedCode(site);
    }
    return site.hasCode() ? byCode(site) : unread.inMissingBinary(site, kind == Binary.Kind.VDSO);
  }

  private @Nullable End byTable(Row row, Site site) {
    End end = frame.step(row, caller);
    if (end == null && (!caller.isReturn() || (walk.isCode(caller.pc()) && step.rises()))) {
      return step.found(Origin.TABLE, site.source());
    }
    if (end != null && end != End.BAD_TABLE) {
      return end;
    }
    boolean endsInZero = end == null && caller.pc() == 0;
    boolean switches = end == null && walk.isCode(caller.pc());
    List<Exit> exits = site.exits();
    if (!exits.isEmpty() && exits.getFirst().certainty() == Certainty.SURE) {
      if (frame.step(exits.getFirst().row(), caller) == null && step.callerSite() != null) {
        return step.found(
            Origin.ANALYSED, "the instructions up to a return, since the table is wrong");
      }
    }
    return endsInZero ? End.ROOT : switches ? End.STACK_SWITCH : End.BAD_TABLE;
  }

  private @Nullable End byCode(Site site) {
    End failure = site.failure();
    boolean isInDoubt = failure == End.STACK_SWITCH;
    boolean isRefuted = false;
    List<Exit> exits = site.exits();
    for (int i = 0; i < exits.size(); i++) {
      Exit exit = exits.get(i);
      End end = frame.step(exit.row(), caller);
      if (end == null && step.accepts(site, exit.certainty())) {
        return step.foundBy(exit);
      }
      boolean isReturn = exit.certainty() != Certainty.POSSIBLE;
      if (end == End.DUMP_EXHAUSTED && i == 0 && isReturn) {
        return end;
      }
      Site rejected = end == null ? step.callerSite() : null;
      isInDoubt |= rejected != null;
      isRefuted |= rejected != null && isReturn && step.fit(rejected, site) != Fit.NONE;
    }
    Row disputed = site.disputedRow();
    if (disputed != null) {
      End end = frame.step(disputed, caller);
      if (end == null && step.accepts(site, Certainty.LIKELY)) {
        return step.found(Origin.TABLE, site.source());
      }
      return end == null ? failure : end;
    }
    // If the likely caller failed only further up, another might be one of its own callers.
    return isRefuted ? failure : byStack(site, isInDoubt);
  }

  /** For a function that never returns, or whose way out could not be followed. */
  private @Nullable End byStack(Site site, boolean isInDoubt) {
    Snapshot stack = walk.snapshot;
    Architecture architecture = walk.architecture();
    long lr = frame.get(architecture.lr());
    if (lr != Snapshot.UNKNOWN && entersFrom(site, frame.stripped(lr), 0)) {
      return step.found(Origin.ANALYSED, "the instructions from the function's entry");
    }
    long recordSlot = keepsCallersFp(site) ? 0 : step.recordSlot();
    Site recorded = step.returnSiteIn(step.recordSlot());
    boolean recordFits = recorded != null && step.fit(recorded, site) != Fit.NONE;
    // On aarch64 a slot does not tell where its frame ends.
    boolean mayTakeAnyCall =
        !Aarch64.INSTANCE.equals(architecture) && !isInDoubt && !(recordFits && frame.isReturn());
    for (long slot = frame.sp(); stack.holds(slot); slot += architecture.wordSize()) {
      Site candidate = step.returnSiteIn(slot);
      if (candidate == null || step.fit(candidate, site) == Fit.NONE) {
        continue;
      }
      if (entersFrom(site, frame.stripped(stack.word(slot)), slot)) {
        return step.found(Origin.ANALYSED, "the instructions from the function's entry");
      }
      if (slot == recordSlot && step.byFrameRecord()) {
        step.undoRealignment(slot);
        return step.found(Origin.FRAME_POINTER, "the frame pointer");
      }
      if (mayTakeAnyCall && candidate.hasCode()) {
        if (step.leadsToRoot(slot)) {
          return step.found(Origin.ANALYSED, "a return address that leads to a root");
        }
        mayTakeAnyCall = false; // if it was the true one after all, the next would skip a frame
      }
    }
    return site.failure() == End.NO_TABLE && step.isUncopied(recordSlot)
        ? End.DUMP_EXHAUSTED
        : site.failure();
  }

  /**
   * Whether the function pops a frame but no frame pointer. An exit that pops nothing proves
   * nothing: it may be the next function's, after a call that does not return.
   */
  private boolean keepsCallersFp(Site site) {
    Architecture architecture = walk.architecture();
    Row exit = site.exits().isEmpty() ? Row.OUTERMOST : site.exits().getFirst().row();
    return exit.cfa().countsFrom(architecture.sp())
        && exit.cfa().offset() > architecture.wordSize()
        && exit.rule(architecture.fp()) == null;
  }

  /** Whether the call before an address leads here, by a frame that puts the address in a slot. */
  private boolean entersFrom(Site site, long address, long slot) {
    Site candidate = walk.returnSite(address);
    Row row =
        candidate == null || step.fit(candidate, site) == Fit.NONE
            ? null
            : site.rowIfCalledFrom(candidate);
    return row != null
        && frame.returnSlot(row) == slot
        && frame.step(row, caller) == null
        && step.accepts(site, Certainty.LIKELY);
  }
}
