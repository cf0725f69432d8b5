package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Row;
import dev.unspool.process.AddressSpace;
import dev.unspool.process.Mapping;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The walk that follows every register, and changes method from frame to frame. */
final class GeneralWalk {
  /** Frames may fail to move up the stack, as leaves and signals do, but a loop has to end. */
  private static final int MAX_STALLS = 64;

  private final Walk walk;
  private final Step current;
  private final Stepper stepper;

  GeneralWalk(SiteCache cache) {
    walk = new Walk(cache);
    current = new Step(walk, new Probe(walk));
    stepper = new Stepper(walk, current);
  }

  End walk(
      AddressSpace space,
      Snapshot snapshot,
      int maxFrames,
      Frames out,
      @Nullable Consumer<String> story) {
    walk.space = space;
    walk.snapshot = snapshot;
    Registers frame = current.frame;
    frame.load(snapshot, space);
    if (frame.pc() == Snapshot.UNKNOWN) {
      return End.NO_REGISTERS;
    }
    long withoutMode = ~snapshot.architecture().modeBit();
    Origin origin = Origin.SAMPLED;
    for (int depth = 1, stalls = 0; ; depth++) {
      Mapping mapping = space.at(frame.pc());
      out.add(mapping, frame.pc() & withoutMode, frame.isReturn(), frame.exactSp(), origin);
      if (mapping == null) {
        return End.UNMAPPED;
      }
      Site site = walk.site(mapping, frame);
      if (story != null) {
        Story.tellFrame(story, depth - 1, mapping, frame, site, snapshot.architecture());
      }
      Row row = site.row();
      if (row != null && row.isOutermost()) {
        return End.ROOT;
      }
      if (depth == maxFrames) {
        return End.MAX_STACK;
      }
      End end =
          snapshot.stackStart() == Snapshot.UNKNOWN
              ? End.NO_REGISTERS
              : stepper.step(mapping, site);
      if (end != null) {
        return end;
      }
      if (current.caller.sp() <= frame.sp() && ++stalls > MAX_STALLS) {
        return End.BAD_TABLE;
      }
      if (story != null) {
        story.accept("    caller by " + current.method());
      }
      origin = current.origin();
      frame.copy(current.caller);
    }
  }
}
