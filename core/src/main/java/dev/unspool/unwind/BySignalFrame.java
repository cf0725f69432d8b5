package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.SignalFrame;

/** Crosses a signal frame whose trampoline lies in a vdso that is not at hand. */
final class BySignalFrame implements Strategy {
  // How far below the interrupted frame the kernel builds a signal's, with the vector registers.
  private static final int MIN_SIZE = 512;
  private static final int MAX_SIZE = 1 << 16;

  @Override
  public Step step(Walk walk, Registers frame, Site site) {
    if (site.kind() != Site.Kind.MISSING_VDSO) {
      return Step.PASS;
    }
    for (SignalFrame layout : walk.architecture.vdsoSignalFrames()) {
      Row row = Conventions.signalFrame(layout, walk.architecture);
      if (walk.rows.follow(row, frame, Evidence.SIGNAL_FRAME) instanceof Step.Caller found) {
        long size = found.frame().sp() - frame.sp();
        if (size >= MIN_SIZE
            && size < MAX_SIZE
            && walk.siteAt(found.frame().pc(), false) != null
            && walk.trial(found.frame(), Trial.FEW_STEPS).goesOn()) {
          return found;
        }
      }
    }
    return Step.PASS;
  }
}
