package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Row;
import dev.unspool.process.AddressSpace;
import dev.unspool.process.Mapping;

/** The walk that follows every register. */
final class GeneralWalk {
  private static final int MAX_STALLS = 64;

  private final SiteCache cache;
  private final Registers frame = new Registers();
  private final Registers caller = new Registers();

  GeneralWalk(SiteCache cache) {
    this.cache = cache;
  }

  End walk(AddressSpace space, Snapshot snapshot, int maxFrames, Frames out) {
    frame.load(snapshot, space);
    if (frame.pc() == Snapshot.UNKNOWN) {
      return End.NO_REGISTERS;
    }
    long withoutMode = ~snapshot.architecture().modeBit();
    for (int depth = 1, stalls = 0; ; depth++) {
      Mapping mapping = space.at(frame.pc());
      if (frame.isReturn() && (mapping == null || !mapping.executable())) {
        return frame.pc() == 0 ? End.ROOT : End.BAD_TABLE;
      }
      out.add(
          mapping,
          frame.pc() & withoutMode,
          frame.isReturn(),
          frame.sp(),
          depth == 1 ? Origin.SAMPLED : Origin.TABLE);
      if (mapping == null) {
        return End.UNMAPPED;
      }
      Site site = cache.site(mapping, frame.pc(), frame.isReturn());
      Row row = site.row();
      if (row != null && row.isOutermost()) {
        return End.ROOT;
      }
      if (depth == maxFrames) {
        return End.MAX_STACK;
      }
      End end = row == null ? site.failure() : frame.step(row, caller);
      if (end != null) {
        return end;
      }
      if (caller.sp() <= frame.sp() && ++stalls > MAX_STALLS) {
        return End.BAD_TABLE;
      }
      frame.copy(caller);
    }
  }
}
