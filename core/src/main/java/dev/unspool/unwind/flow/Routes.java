package dev.unspool.unwind.flow;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.isa.Instruction;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the long ways to an exit. In an unrolled kernel thousands of sampled instructions each
 * lie thousands of instructions before the return. The first search leaves a signpost every few
 * instructions, and the others replay from there only those that touch a general register.
 */
final class Routes {
  private static final int LONG = 256;
  private static final int SIGNPOST_INTERVAL = 16;

  /** What is left to run; the last instruction leaves the function. */
  record Route(Instruction instruction, @Nullable Route rest) {}

  private final LongObjectHashMap<Route> byAddress = new LongObjectHashMap<>();

  synchronized @Nullable Route from(long address) {
    return byAddress.get(address);
  }

  /** Notes the way that a path has taken, and the route that it then took, if any. */
  synchronized void add(Path.@Nullable History way, @Nullable Route rest) {
    if (way == null || way.length() < LONG) {
      return;
    }
    Route route = rest;
    for (Path.History step = way; step != null; step = step.earlier()) {
      Instruction instruction = step.instruction();
      if (route != null
          && step.length() % SIGNPOST_INTERVAL == 0
          && instruction.flow() == Instruction.Flow.NEXT) {
        byAddress.put(instruction.next(), route);
      }
      if (route == null || instruction.isCall() || !instruction.effects().isEmpty()) {
        route = new Route(instruction, route);
      }
    }
  }
}
