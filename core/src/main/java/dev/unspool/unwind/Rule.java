package dev.unspool.unwind;

import dev.unspool.dwarf.frame.RegisterRule;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.Architecture;
import org.jspecify.annotations.Nullable;

/** A row that speaks only of sp, fp and the return address, packed into a {@code long}. */
final class Rule {
  /** The row does not fit, or there is none: this frame needs the general walk. */
  static final long GENERAL = 1;

  static final long OUTERMOST = 2;

  private static final long FROM_FP = 4;
  private static final long RETURNS_BY_LR = 8;
  private static final long SAVES_FP = 16;
  private static final int RETURN_SHIFT = 8;
  private static final int FP_SHIFT = 24;
  private static final int CFA_SHIFT = 40;

  private Rule() {}

  static long of(@Nullable Row row, Architecture architecture) {
    if (row == null || row.isOutermost()) {
      return row == null ? GENERAL : OUTERMOST;
    }
    RegisterRule cfa = row.cfa();
    RegisterRule returnAddress = row.returnAddress();
    RegisterRule fp = row.rule(architecture.fp());
    boolean fromFp = cfa.countsFrom(architecture.fp());
    boolean byLr =
        architecture.hasLr()
            && returnAddress.countsFrom(architecture.lr())
            && returnAddress.offset() == 0;
    if (row.isSignalFrame()
        || row.rule(architecture.sp()) != null
        || !(fromFp || cfa.countsFrom(architecture.sp()))
        || cfa.offset() << CFA_SHIFT >> CFA_SHIFT != cfa.offset()
        || !(byLr || isNearCfa(returnAddress))
        || !(fp == null || isNearCfa(fp))) {
      return GENERAL;
    }
    return cfa.offset() << CFA_SHIFT
        | (fromFp ? FROM_FP : 0)
        | (byLr ? RETURNS_BY_LR : (returnAddress.offset() & 0xffff) << RETURN_SHIFT)
        | (fp == null ? 0 : SAVES_FP | (fp.offset() & 0xffff) << FP_SHIFT);
  }

  static long cfa(long rule, long sp, long fp) {
    return ((rule & FROM_FP) != 0 ? fp : sp) + (rule >> CFA_SHIFT);
  }

  static boolean returnsByLr(long rule) {
    return (rule & RETURNS_BY_LR) != 0;
  }

  static long returnSlot(long rule, long cfa) {
    return cfa + (short) (rule >> RETURN_SHIFT);
  }

  static boolean savesFp(long rule) {
    return (rule & SAVES_FP) != 0;
  }

  static long fpSlot(long rule, long cfa) {
    return cfa + (short) (rule >> FP_SHIFT);
  }

  private static boolean isNearCfa(RegisterRule location) {
    return location.isAtCfa() && location.offset() == (short) location.offset();
  }
}
