package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Row;
import dev.unspool.elf.Binary;
import dev.unspool.isa.Architecture;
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
  // How far below the interrupted frame the kernel builds a signal's, with the vector registers.
  private static final int MIN_SIGNAL_FRAME = 512;
  private static final int MAX_SIGNAL_FRAME = 1 << 16;

  /** What i386's __kernel_vsyscall pushes. It is no frame record. */
  private static final int VSYSCALL_BYTES = 12;

  final Registers frame = new Registers();
  final Registers caller = new Registers();

  private final Walk walk;
  private final @Nullable Probe probe;
  private Origin origin = Origin.TABLE;
  private String method = "";

  /** Without a probe, as within one, it takes the first plausible caller. */
  Stepper(Walk walk, @Nullable Probe probe) {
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

  /** Fills in {@link #caller} from {@link #frame}, or says why the stack ends there. */
  @Nullable End step(Mapping mapping, Site site) {
    Row row = site.row();
    if (row != null) {
      return byTable(row, site);
    }
    Binary.Kind kind = mapping.binary().kind();
    if (kind == Binary.Kind.JIT || kind == Binary.Kind.JIT_LOAD) {
      return inGeneratedCode(site);
    }
    return site.hasCode() ? byCode(site) : inMissingBinary(site, kind == Binary.Kind.VDSO);
  }

  private @Nullable End byTable(Row row, Site site) {
    End end = frame.step(row, caller);
    if (end == null && (!caller.isReturn() || (walk.isCode(caller.pc()) && rises()))) {
      return found(Origin.TABLE, site.source());
    }
    if (end != null && end != End.BAD_TABLE) {
      return end;
    }
    boolean endsInZero = end == null && caller.pc() == 0;
    boolean switches = end == null && walk.isCode(caller.pc());
    List<Exit> exits = site.exits();
    if (!exits.isEmpty() && exits.getFirst().certainty() == Certainty.SURE) {
      if (frame.step(exits.getFirst().row(), caller) == null && callerSite() != null) {
        return found(Origin.ANALYSED, "the instructions up to a return, since the table is wrong");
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
      if (end == null && accepts(site, exit.certainty())) {
        return foundBy(exit);
      }
      boolean isReturn = exit.certainty() != Certainty.POSSIBLE;
      if (end == End.DUMP_EXHAUSTED && i == 0 && isReturn) {
        return end;
      }
      Site rejected = end == null ? callerSite() : null;
      isInDoubt |= rejected != null;
      isRefuted |= rejected != null && isReturn && fit(rejected, site) != Fit.NONE;
    }
    Row disputed = site.disputedRow();
    if (disputed != null) {
      End end = frame.step(disputed, caller);
      if (end == null && accepts(site, Certainty.LIKELY)) {
        return found(Origin.TABLE, site.source());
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
      return found(Origin.ANALYSED, "the instructions from the function's entry");
    }
    long recordSlot = recordSlot();
    Site recorded = returnSiteIn(recordSlot);
    boolean recordFits = recorded != null && fit(recorded, site) != Fit.NONE;
    // On aarch64 a slot does not tell where its frame ends.
    boolean mayTakeAnyCall =
        architecture != Architecture.AARCH64 && !isInDoubt && !(recordFits && frame.isReturn());
    for (long slot = frame.sp(); stack.holds(slot); slot += architecture.wordSize()) {
      Site candidate = returnSiteIn(slot);
      if (candidate == null || fit(candidate, site) == Fit.NONE) {
        continue;
      }
      if (entersFrom(site, frame.stripped(stack.word(slot)), slot)) {
        return found(Origin.ANALYSED, "the instructions from the function's entry");
      }
      if (slot == recordSlot && byFrameRecord()) {
        return found(Origin.FRAME_POINTER, "the frame pointer");
      }
      if (mayTakeAnyCall && candidate.hasCode()) {
        if (leadsToRoot(slot)) {
          return found(Origin.ANALYSED, "a return address that leads to a root");
        }
        mayTakeAnyCall = false; // if it was the true one after all, the next would skip a frame
      }
    }
    return site.failure() == End.NO_TABLE && isUncopied(recordSlot)
        ? End.DUMP_EXHAUSTED
        : site.failure();
  }

  /** Whether the call before an address leads here, by a frame that puts the address in a slot. */
  private boolean entersFrom(Site site, long address, long slot) {
    Site candidate = walk.returnSite(address);
    Row row =
        candidate == null || fit(candidate, site) == Fit.NONE
            ? null
            : site.rowIfCalledFrom(candidate);
    return row != null
        && frame.returnSlot(row) == slot
        && frame.step(row, caller) == null
        && accepts(site, Certainty.LIKELY);
  }

  private @Nullable End inGeneratedCode(Site site) {
    // A jitdump has the code. An interpreter's computed jumps are no tail calls, though.
    List<Exit> exits = site.exits();
    for (int i = 0; i < exits.size() && exits.get(i).certainty() != Certainty.POSSIBLE; i++) {
      if (frame.step(exits.get(i).row(), caller) == null && accepts(site, exits.get(i).certainty())) {
        return foundBy(exits.get(i));
      }
    }
    // Python's trampolines keep no frame pointer: they move the stack by one word and make a call.
    for (int words = frame.isReturn() ? 1 : 0; words <= 1; words++) {
      long slot = frame.sp() + (long) words * Long.BYTES;
      boolean isTried = walk.architecture() == Architecture.X86_64 && slot != recordSlot();
      Site candidate = isTried ? returnSiteIn(slot) : null;
      if (candidate != null
          && candidate.hasCode()
          && fit(candidate, site) != Fit.NONE
          && leadsToRoot(slot)) {
        return found(Origin.ANALYSED, "the return address of a trampoline");
      }
    }
    if (byFrameRecord()) {
      return found(Origin.FRAME_POINTER, "the frame pointer");
    }
    return isUncopied(recordSlot()) ? End.DUMP_EXHAUSTED : site.failure();
  }

  /**
   * Nothing says whether the function has a frame record. If it has none, the frame pointer skips
   * its return address, so anything that could be one rules the step out.
   */
  private @Nullable End inMissingBinary(Site site, boolean isVdso) {
    if (isVdso && bySignalFrame()) {
      return found(Origin.ANALYSED, "the layout of a signal frame");
    }
    Snapshot stack = walk.snapshot;
    long recordSlot = recordSlot();
    long lr = frame.get(walk.architecture().lr());
    for (long slot = frame.sp(); stack.holds(slot); slot += walk.architecture().wordSize()) {
      Site candidate = returnSiteIn(slot);
      if (candidate == null || fit(candidate, site) == Fit.NONE) {
        continue;
      }
      if (lr != Snapshot.UNKNOWN && frame.stripped(lr) != frame.stripped(stack.word(slot))) {
        break;
      }
      if (slot == recordSlot && byFrameRecord() && (probe == null || probe.goesOn(caller))) {
        return found(Origin.FRAME_POINTER, "the frame pointer");
      }
      if (isVdso
          && slot - frame.sp() <= VSYSCALL_BYTES
          && candidate.hasCode()
          && leadsToRoot(slot)) {
        return found(Origin.ANALYSED, "a return address that leads to a root");
      }
      break;
    }
    return site.failure();
  }

  private boolean bySignalFrame() {
    List<Row> rows = walk.conventions().vdsoSignalFrames;
    for (int i = 0; i < rows.size(); i++) {
      if (frame.step(rows.get(i), caller) == null
          && walk.isCode(caller.pc())
          && caller.sp() - frame.sp() >= MIN_SIGNAL_FRAME
          && caller.sp() - frame.sp() < MAX_SIGNAL_FRAME
          && (probe == null || probe.goesOn(caller))) {
        return true;
      }
    }
    return false;
  }

  private boolean byFrameRecord() {
    Row record = walk.conventions().frameRecord;
    return record != null
        && recordSlot() != 0
        && frame.step(record, caller) == null
        && callerSite() != null;
  }

  /** Where the frame pointer puts the return address, or 0 if it points to no record. */
  private long recordSlot() {
    int word = walk.architecture().wordSize();
    long fp = frame.get(walk.architecture().fp());
    return walk.conventions().frameRecord != null && fp >= frame.sp() && fp % word == 0
        ? fp + word
        : 0;
  }

  private boolean isUncopied(long slot) {
    return !walk.snapshot.holds(slot) && walk.snapshot.whyMissing(slot) == End.DUMP_EXHAUSTED;
  }

  private boolean leadsToRoot(long slot) {
    frame.returnTo(walk.snapshot.word(slot), slot + walk.architecture().wordSize(), caller);
    return probe == null || probe.reachesRoot(caller);
  }

  /** The less certain the method, the more the caller must show for itself. */
  private boolean accepts(Site site, Certainty certainty) {
    Site candidate = callerSite();
    if (candidate == null || certainty == Certainty.SURE) {
      return candidate != null;
    }
    return switch (fit(candidate, site)) {
      case NONE -> false;
      case POSSIBLE -> probe == null || probe.goesOn(caller);
      // In a link register the right address says nothing of the stack pointer.
      case CERTAIN -> certainty == Certainty.LIKELY || probe == null || probe.goesOn(caller);
    };
  }

  private @Nullable Site callerSite() {
    return rises() ? walk.returnSite(caller.pc()) : null;
  }

  private @Nullable Site returnSiteIn(long slot) {
    return walk.snapshot.holds(slot) ? walk.returnSite(frame.stripped(walk.snapshot.word(slot))) : null;
  }

  private boolean rises() {
    return caller.sp() >= frame.sp();
  }

  private Fit fit(Site candidate, Site callee) {
    return candidate.fit(callee, walk.architecture().modeBit());
  }

  private @Nullable End foundBy(Exit exit) {
    boolean usesFp = exit.row().cfa().countsFrom(walk.architecture().fp());
    return found(usesFp ? Origin.FRAME_POINTER : Origin.ANALYSED, "the instructions up to an exit");
  }

  private @Nullable End found(Origin how, String inWords) {
    origin = how;
    method = inWords;
    return null;
  }
}
