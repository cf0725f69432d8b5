package dev.unspool.unwind;

import dev.unspool.isa.Architecture;
import dev.unspool.process.AddressSpace;
import dev.unspool.process.Mapping;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;
import org.jspecify.annotations.Nullable;

/** The walk that nearly every sample takes. It follows only pc, sp, fp and lr, by packed rules. */
final class FastWalk {
  private FastWalk() {}

  /**
   * Gives null, and leaves some frames behind, at anything that only the general walk can judge.
   */
  static @Nullable End walk(
      SiteCache cache, AddressSpace space, Snapshot snapshot, int maxFrames, Frames out) {
    Architecture architecture = snapshot.architecture();
    long pc = snapshot.register(architecture.pc());
    long sp = snapshot.stackStart();
    long fp = snapshot.register(architecture.fp());
    long lr = snapshot.register(architecture.lr());
    UnwindCursor cursor = snapshot.cursor;
    if (cursor != null && !cursor.isSampled()) {
      pc = cursor.pc();
      sp = cursor.sp();
      fp = cursor.fp();
      lr = Snapshot.UNKNOWN;
    }
    boolean isReturn = cursor != null && cursor.isReturn();
    long addressBits = architecture.addressBits(space.end() - 1);
    long withoutMode = ~architecture.modeBit();
    Mapping mapping = space.at(pc);
    if (mapping == null || sp == Snapshot.UNKNOWN || fp == Snapshot.UNKNOWN) {
      return null;
    }
    out.add(
        mapping, pc & withoutMode, isReturn, sp, cursor == null ? Origin.SAMPLED : cursor.origin());
    for (int depth = 1; ; depth++) {
      long rule = cache.rule(mapping, pc, depth > 1 || isReturn);
      if (rule == Rule.GENERAL && cursor != null && cursor.takesOver(mapping, sp, fp, null, out)) {
        return End.NO_TABLE;
      } else if (rule == Rule.GENERAL || rule == Rule.OUTERMOST) {
        return rule == Rule.OUTERMOST ? End.ROOT : null;
      }
      if (depth == maxFrames) {
        return End.MAX_STACK;
      }
      long cfa = Rule.cfa(rule, sp, fp);
      if (Rule.returnsByLr(rule)) {
        if (depth > 1 || cfa < sp || lr == Snapshot.UNKNOWN) {
          return null;
        }
        pc = lr & addressBits;
      } else {
        long slot = Rule.returnSlot(rule, cfa);
        if (cfa <= sp) {
          return null;
        }
        if (!snapshot.holds(slot)) {
          return snapshot.whyMissing(slot) == End.DUMP_EXHAUSTED ? End.DUMP_EXHAUSTED : null;
        }
        pc = snapshot.word(slot) & addressBits;
      }
      if (Rule.savesFp(rule)) {
        long slot = Rule.fpSlot(rule, cfa);
        if (snapshot.holds(slot)) {
          fp = snapshot.word(slot);
        } else if (!snapshot.wasPopped(slot)) {
          return null;
        }
      }
      sp = cfa;
      if (!mapping.contains(pc)) {
        mapping = space.at(pc);
      }
      if (mapping == null || !mapping.executable()) {
        return null;
      }
      out.add(mapping, pc & withoutMode, true, sp, Origin.TABLE);
    }
  }
}
