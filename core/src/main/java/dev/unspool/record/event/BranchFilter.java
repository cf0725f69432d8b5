package dev.unspool.record.event;

import dev.unspool.base.Failure;
import java.util.List;

/** The value of the term {@code branch_type}. */
final class BranchFilter {
  /** Each at the index of its bit in {@code branch_sample_type}. */
  private static final List<String> NAMES =
      List.of(
          ("u k hv any any_call any_ret ind_call abort_tx in_tx no_tx cond stack ind_jmp call"
                  + " no_flags no_cycles save_type hw_index priv")
              .split(" ", -1));

  private static final long LEVELS = 7;
  private static final long ANY = 8;

  private BranchFilter() {}

  /** Several filters are given in quotes and between commas, or joined by {@code +}. */
  static long parse(String filters) {
    if (filters.equals("no")) {
      return 0;
    }
    long bits = 0;
    for (String name : filters.replace('+', ',').split(",", -1)) {
      int bit = NAMES.indexOf(name);
      if (bit < 0) {
        throw new Failure(
            "unknown branch_type '" + name + "'; there are " + String.join(" ", NAMES));
      }
      bits |= 1L << bit;
    }
    return (bits & ~LEVELS) == 0 ? bits | ANY : bits;
  }
}
