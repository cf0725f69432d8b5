package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Row;
import dev.unspool.process.AddressSpace;
import dev.unspool.process.Mapping;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;
import org.jspecify.annotations.Nullable;

/** The walk that follows every register, and changes its {@link Strategy} from frame to frame. */
final class GeneralWalk {
  /** Frames may fail to move up the stack, as leaves and signals do, but a loop has to end. */
  private static final int MAX_STALLS = 64;

  private GeneralWalk() {}

  static End walk(
      SiteCache cache,
      AddressSpace space,
      Snapshot snapshot,
      int maxFrames,
      Frames out,
      @Nullable UnwindTrace trace) {
    UnwindCursor cursor = snapshot.cursor;
    Registers frame = cursor == null ? new Registers(snapshot) : cursor.registers();
    if (frame.pc() == Snapshot.UNKNOWN) {
      return End.NO_REGISTERS;
    }
    Walk walk = new Walk(cache, space, snapshot, frame);
    long withoutMode = ~snapshot.architecture().modeBit();
    Origin origin = cursor == null ? Origin.SAMPLED : cursor.origin();
    for (int depth = 1, stalls = 0; ; depth++) {
      Mapping mapping = space.at(frame.pc());
      out.add(mapping, frame.pc() & withoutMode, frame.isReturn(), frame.exactSp(), origin);
      if (mapping == null) {
        return End.UNMAPPED;
      }
      long fp = frame.get(snapshot.architecture().fp());
      if (cursor != null && cursor.takesOver(mapping, frame.sp(), fp, frame, out)) {
        return End.NO_TABLE;
      }
      Site site = cache.site(mapping, frame.pc(), frame.isReturn());
      if (trace != null) {
        trace.frame(depth - 1, mapping, frame, site);
      }
      Row row = site.row();
      if (row != null && row.isOutermost()) {
        return End.ROOT;
      } else if (depth == maxFrames) {
        return End.MAX_STACK;
      } else if (snapshot.stackStart() == Snapshot.UNKNOWN) {
        return End.NO_REGISTERS;
      }
      Step step = walk.step(frame, site);
      if (!(step instanceof Step.Caller caller)) {
        return ((Step.Stop) step).end();
      } else if (caller.frame().sp() <= frame.sp() && ++stalls > MAX_STALLS) {
        return End.BAD_TABLE;
      }
      if (trace != null) {
        trace.caller(site, caller.evidence());
      }
      origin = caller.evidence().origin;
      frame = caller.frame();
    }
  }
}
