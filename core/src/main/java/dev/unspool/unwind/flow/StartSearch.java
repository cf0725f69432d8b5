package dev.unspool.unwind.flow;

import com.carrotsearch.hppc.LongHashSet;
import dev.unspool.isa.Instruction;
import dev.unspool.isa.Instruction.Flow;

/** Finds the instructions of the routine at an ELF entry point, which nothing has called. */
final class StartSearch extends Explorer {
  private static final int MAX_INSTRUCTIONS = 400;

  private final LongHashSet own = new LongHashSet();
  private final LongHashSet callees = new LongHashSet();
  private boolean returns;

  StartSearch(Analyser analyser) {
    super(analyser, MAX_INSTRUCTIONS);
  }

  /**
   * Their addresses, and those after its calls. None if it is an ordinary function: some linkers
   * give a library the start of its text for an entry point.
   */
  LongHashSet from(long entry) {
    explore(new Path(architecture, entry));
    return returns ? new LongHashSet() : own;
  }

  @Override
  boolean visit(Path path, Instruction instruction) {
    // musl's goes on into the function that it calls, and glibc's on Arm into what follows abort.
    Path.History last = path.history();
    Path.History earlier = last == null ? null : last.earlier();
    boolean followsAbort =
        last != null
            && earlier != null
            && last.instruction().isCall()
            && earlier.instruction().isCall();
    if (path.hasPassedSwitch
        || callees.contains(path.address)
        || (followsAbort && architecture.hasLr())) {
      return false;
    }
    own.add(path.address & ~architecture.modeBit());
    if (instruction.isCall()) {
      own.add(Analyser.within(architecture, instruction.next(), true));
      callees.add(instruction.target());
    }
    return true;
  }

  @Override
  void leave(Path path, Instruction last) {
    returns |= last.flow() == Flow.RETURN;
  }
}
