package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.x86.X86_64;
import dev.unspool.unwind.flow.Exit;
import dev.unspool.unwind.flow.Exit.Certainty;
import dev.unspool.unwind.flow.Reach.Fit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the caller of a frame whose code is generated, or whose binary is not at hand. */
final class UnreadCode {
  // How far below the interrupted frame the kernel builds a signal's, with the vector registers.
  private static final int MIN_SIGNAL_FRAME = 512;
  private static final int MAX_SIGNAL_FRAME = 1 << 16;

  /** What i386's __kernel_vsyscall pushes. It is no frame record. */
  private static final int VSYSCALL_BYTES = 12;

  private final Step step;
  private final Walk walk;
  private final Registers frame;
  private final Registers caller;

  UnreadCode(Walk walk, Step step) {
    this.step = step;
    this.walk = walk;
    frame = step.frame;
    caller = step.caller;
  }

  @Nullable End inGeneratedCode(Site site) {
    // A jitdump has the code. An interpreter's computed jumps are no tail calls, though.
    List<Exit> exits = site.exits();
    for (int i = 0; i < exits.size() && exits.get(i).certainty() != Certainty.POSSIBLE; i++) {
      if (frame.step(exits.get(i).row(), caller) == null
          && step.accepts(site, exits.get(i).certainty())) {
        return step.foundBy(exits.get(i));
      }
    }
    // Python's trampolines keep no frame pointer: they move the stack by one word and make a call.
    for (int words = frame.isReturn() ? 1 : 0; words <= 1; words++) {
      long slot = frame.sp() + (long) words * Long.BYTES;
      boolean isTried = X86_64.INSTANCE.equals(walk.architecture()) && slot != step.recordSlot();
      Site candidate = isTried ? step.returnSiteIn(slot) : null;
      if (candidate != null
          && candidate.hasCode()
          && step.fit(candidate, site) != Fit.NONE
          && step.leadsToRoot(slot)) {
        return step.found(Origin.ANALYSED, "the return address of a trampoline");
      }
    }
    if (step.byFrameRecord()) {
      return step.found(Origin.FRAME_POINTER, "the frame pointer");
    }
    return step.isUncopied(step.recordSlot()) ? End.DUMP_EXHAUSTED : site.failure();
  }

  /**
   * Nothing says whether the function has a frame record. If it has none, the frame pointer skips
   * its return address, so anything that could be one rules the step out.
   */
  @Nullable End inMissingBinary(Site site, boolean isVdso) {
    if (isVdso && bySignalFrame()) {
      return step.found(Origin.ANALYSED, "the layout of a signal frame");
    }
    Snapshot stack = walk.snapshot;
    long recordSlot = step.recordSlot();
    long lr = frame.get(walk.architecture().lr());
    for (long slot = frame.sp(); stack.holds(slot); slot += walk.architecture().wordSize()) {
      Site candidate = step.returnSiteIn(slot);
      if (candidate == null || step.fit(candidate, site) == Fit.NONE) {
        continue;
      }
      if (lr != Snapshot.UNKNOWN && frame.stripped(lr) != frame.stripped(stack.word(slot))) {
        break;
      }
      if (slot == recordSlot && step.byFrameRecord() && step.goesOn()) {
        return step.found(Origin.FRAME_POINTER, "the frame pointer");
      }
      if (isVdso
          && slot - frame.sp() <= VSYSCALL_BYTES
          && candidate.hasCode()
          && step.leadsToRoot(slot)) {
        return step.found(Origin.ANALYSED, "a return address that leads to a root");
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
          && step.goesOn()) {
        return true;
      }
    }
    return false;
  }
}
