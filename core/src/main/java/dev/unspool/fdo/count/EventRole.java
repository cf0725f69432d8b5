package dev.unspool.fdo.count;

import java.util.List;
import java.util.Locale;

/** Whether an event falls on code as often as that runs. */
enum EventRole {
  /** Time, cycles, instructions or branches. */
  TRAINING,
  /** A raw event, or one whose name says nothing. */
  UNKNOWN,
  /** It picks out some of the code, as misses, stalls and faults do. */
  SELECTIVE;

  private static final List<String> SELECTIVE_WORDS =
      List.of(
          "mis",
          "stall",
          "fault",
          "mem_",
          "mem-",
          "load",
          "store",
          "cache",
          "tlb",
          "refill",
          "fp_",
          "arith",
          "idle",
          "not_taken",
          "near_call",
          "near_return",
          "indirect",
          "far_");
  private static final List<String> TRAINING_WORDS =
      List.of("cycles", "clk", "inst", "branches", "br_retired", "ex_ret_brn");

  /** By its name, which is all that a merged profile keeps of an event. */
  static EventRole of(String event, boolean isTime) {
    String name = event.toLowerCase(Locale.ROOT);
    if (isTime) {
      return TRAINING;
    }
    return hasAny(name, SELECTIVE_WORDS)
        ? SELECTIVE
        : hasAny(name, TRAINING_WORDS) ? TRAINING : UNKNOWN;
  }

  private static boolean hasAny(String name, List<String> words) {
    for (String word : words) {
      if (name.contains(word)) {
        return true;
      }
    }
    return false;
  }
}
