package dev.unspool.unwind;

import dev.unspool.dwarf.frame.RegisterRule;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.Architecture;
import dev.unspool.process.Mapping;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** A walk in words, for bug reports. */
record UnwindTrace(Consumer<String> lines, Architecture architecture) {
  void frame(int depth, Mapping mapping, Registers frame, Site site) {
    lines.accept(
        "#%d pc %x sp %x fp %x in %s+0x%x"
            .formatted(
                depth,
                frame.pc(),
                frame.sp(),
                frame.get(architecture.fp()),
                mapping.binary().name(),
                mapping.relative(frame.pc())));
    Row row = site.row();
    lines.accept("    " + site.source() + (row == null ? "" : ": " + describe(row)));
    for (Claim claim : row == null ? site.claims() : List.<Claim>of()) {
      String basis = claim.basis().name().toLowerCase(Locale.ROOT).replace('_', ' ');
      lines.accept("    by " + basis + ": " + describe(claim.row()));
    }
  }

  void caller(Site site, Evidence evidence) {
    lines.accept(
        "    caller by " + (evidence == Evidence.TABLE ? site.source() : evidence.inWords));
  }

  /** Such as {@code cfa=r7+16 return=[cfa-8] r6=[cfa-16]}, with DWARF's register numbers. */
  static String describe(Row row) {
    if (row.isOutermost()) {
      return "outermost";
    }
    StringBuilder text = new StringBuilder("cfa=").append(describe(row.cfa()));
    text.append(row.isSignalFrame() ? " interrupted=" : " return=");
    text.append(describe(row.returnAddress()));
    for (int number = 0; number < Row.REGISTERS; number++) {
      RegisterRule rule = row.rule(number);
      if (rule != null && !rule.equals(row.returnAddress())) {
        text.append(" r").append(number).append('=').append(describe(rule));
      }
    }
    return text.toString();
  }

  private static String describe(RegisterRule location) {
    String offset = location.offset() == 0 ? "" : "%+d".formatted(location.offset());
    String sum =
        switch (location.base()) {
          case NONE -> "lost";
          case CFA -> "cfa" + offset;
          case REGISTER -> "r" + location.register() + offset;
          case EXPRESSION -> "expression";
        };
    return location.inMemory() ? "[" + sum + "]" : sum;
  }
}
