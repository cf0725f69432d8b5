package dev.unspool.unwind.flow;

import dev.unspool.isa.Effect;
import dev.unspool.isa.Instruction;
import dev.unspool.isa.Instruction.Flow;

/**
 * Finds the registers that a small leaf function leaves alone. Assembly counts on those, as when it
 * keeps its old stack pointer in a scratch register across the call of a helper.
 */
final class ClobberSearch extends Explorer {
  private static final int MAX_INSTRUCTIONS = 1000;
  private static final int ALL = -1;

  private int written;

  ClobberSearch(Analyser analyser) {
    super(analyser, MAX_INSTRUCTIONS);
  }

  /** A bit for each. */
  int untouchedFrom(long entry) {
    explore(new Path(architecture, entry));
    return budget > 0 ? ~written : 0;
  }

  @Override
  boolean visit(Path path, Instruction instruction) {
    for (Effect effect : instruction.effects()) {
      boolean writes = effect.kind() != Effect.Kind.STORE && effect.register() < architecture.pc();
      written |= writes ? 1 << effect.register() : 0;
    }
    written |= instruction.isCall() || instruction.flow() == Flow.SYSTEM_CALL ? ALL : 0;
    return written != ALL;
  }

  @Override
  void leave(Path path, Instruction last) {
    written |= last.flow() == Flow.RETURN ? 0 : ALL;
  }
}
