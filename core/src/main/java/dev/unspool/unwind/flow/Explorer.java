package dev.unspool.unwind.flow;

import com.carrotsearch.hppc.LongHashSet;
import dev.unspool.base.Malformed;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.Decoder;
import dev.unspool.isa.Instruction;
import dev.unspool.isa.Instruction.Flow;
import dev.unspool.isa.arm.Arm;
import java.util.ArrayDeque;

/**
 * Follows the code from one address, through jumps and over calls. It visits each instruction once,
 * on the path with the fewest doubts: compiled code has the same frame there on every path.
 */
abstract class Explorer {
  final Architecture architecture;
  final Decoder decoder;
  final LongHashSet visited = new LongHashSet();

  /** How many more instructions may be visited. */
  int budget;

  private final ArrayDeque<Path> pending = new ArrayDeque<>();

  Explorer(Architecture architecture, Decoder decoder, int budget) {
    this.architecture = architecture;
    this.decoder = decoder;
    this.budget = budget;
  }

  /** The path is about to run this instruction. False ends it there. */
  abstract boolean visit(Path path, Instruction instruction);

  /** The path has run a return, a tail call or a computed jump. */
  abstract void leave(Path path, Flow flow);

  final void explore(Path start) {
    pending.add(start);
    while (!pending.isEmpty() && budget > 0) {
      Path path = pending.removeFirst();
      try {
        while (budget > 0 && visited.add(path.address) && step(path)) {
          budget--;
        }
      } catch (Malformed outsideTheCode) {
        // This path ends, and the others go on.
      }
    }
  }

  /** True if the path goes straight on. */
  private boolean step(Path path) {
    Instruction instruction = decoder.decode(path.address);
    if (!visit(path, instruction)) {
      return false;
    }
    boolean isConditional = instruction.isConditional() || path.guarded > 0;
    path.guarded = Math.max(path.guarded - 1, instruction.guarded());
    path.address = instruction.next();
    if (!isConditional || instruction.isCall()) {
      path.skippedEpilogue = false;
      return run(path, instruction);
    }
    if (instruction.flow() == Flow.NEXT) {
      path.passOver(instruction);
    } else if (!path.skippedEpilogue) {
      Path taken = new Path(path);
      if (run(taken, instruction)) {
        pending.addFirst(taken);
      }
    }
    return true;
  }

  private boolean run(Path path, Instruction instruction) {
    path.apply(instruction);
    switch (instruction.flow()) {
      case NEXT -> {
        return true;
      }
      case JUMP -> {
        path.address = instruction.target();
        return true;
      }
      case SYSTEM_CALL -> {
        boolean exits = exitsThread(path);
        path.clobber(0);
        return !exits;
      }
      case CALL, COMPUTED_CALL -> {
        path.call(decoder.calleeSaved());
        postpone(path);
      }
      case COMPUTED_JUMP -> {
        leave(path, Flow.COMPUTED_JUMP);
        // What follows a switch is nearly always one of its cases, but on Arm it is the table.
        path.address = Arm.INSTANCE.equals(architecture) ? instruction.target() : path.address;
        postpone(path);
      }
      case RETURN, TAIL_CALL -> leave(path, instruction.flow());
      case TRAP -> {}
    }
    return false;
  }

  private boolean exitsThread(Path path) {
    return path.get(decoder.systemCallRegister()).is(Value.constant(decoder.exitCall()));
  }

  private void postpone(Path path) {
    path.doubts++;
    pending.addLast(path);
  }
}
