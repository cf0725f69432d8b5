package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Row;
import dev.unspool.process.Mapping;
import dev.unspool.unwind.flow.Reach.Fit;

/** Tests a doubtful caller by walking on from it: every call above must fit the frame below it. */
final class Probe {
  private static final int FEW_STEPS = 3;

  /** So many sound frames count as much as a root. */
  private static final int MANY_STEPS = 24;

  private final Walk walk;
  private final Step current;
  private final Stepper stepper;

  Probe(Walk walk) {
    this.walk = walk;
    current = new Step(walk, null);
    stepper = new Stepper(walk, current);
  }

  /** Whether nothing contradicts the frame in the next few steps. */
  boolean goesOn(Registers start) {
    return walksFrom(start, 0, FEW_STEPS);
  }

  /** Whether it leads to a root, or as far towards one as the sample allows. */
  boolean reachesRoot(Registers start) {
    return walksFrom(start, FEW_STEPS, MANY_STEPS);
  }

  private boolean walksFrom(Registers start, int leastSteps, int steps) {
    Registers frame = current.frame;
    frame.copy(start);
    Site callee = null;
    for (int step = 0; ; step++) {
      Mapping mapping = walk.space.at(frame.pc());
      if (mapping == null) {
        return false;
      }
      Site site = walk.site(mapping, frame);
      if (callee != null
          && frame.isReturn()
          && site.fit(callee, walk.architecture().modeBit()) == Fit.NONE) {
        return false;
      }
      Row row = site.row();
      if (step == steps || (row != null && row.isOutermost())) {
        return true;
      }
      End end = stepper.step(mapping, site);
      if (end != null) {
        return switch (end) {
          case DUMP_EXHAUSTED, NO_BINARY, WRONG_BINARY -> step >= leastSteps;
          case NO_TABLE, STACK_SWITCH -> step > leastSteps && (leastSteps == 0 || !site.hasCode());
          default -> false;
        };
      }
      frame.copy(current.caller);
      callee = site;
    }
  }
}
