package dev.unspool.unwind.flow;

import com.carrotsearch.hppc.LongHashSet;
import dev.unspool.base.Malformed;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.Decoder;
import dev.unspool.isa.Instruction;
import dev.unspool.isa.Instruction.Flow;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Follows the code from one address, through jumps and over calls. It visits each instruction once,
 * on the path with the fewest doubts: compiled code has the same frame there on every path.
 */
abstract class Explorer {
  final Analyser analyser;
  final Architecture architecture;
  final Decoder decoder;
  final LongHashSet visited = new LongHashSet();

  /** How many more instructions may be visited. */
  int budget;

  // The paths that wait, in the order of their turns. Where two meet, the first goes on alone.
  private final ArrayDeque<Path> branched = new ArrayDeque<>();
  private final ArrayDeque<Path> withoutSp = new ArrayDeque<>();
  private final ArrayDeque<Path> doubted = new ArrayDeque<>();

  Explorer(Analyser analyser, int budget) {
    this.analyser = analyser;
    this.budget = budget;
    architecture = analyser.architecture;
    decoder = analyser.decoder;
  }

  /** The path is about to run this instruction. False ends it there. */
  abstract boolean visit(Path path, Instruction instruction);

  /** The path has run a return, a tail call or a computed jump. */
  abstract void leave(Path path, Instruction last);

  /** The path has come to an instruction that another has visited, and ends. */
  void rejoin(Path path) {}

  /** Whether to go on after a call. */
  boolean comesBack(Instruction call) {
    return analyser.mayReturn(call, 0);
  }

  /** Does to a path what a call does by the time that it comes back. */
  void passCall(Path path, Instruction call) {
    path.call(analyser.preservedBy(call), analyser.poppedBy(call));
  }

  final void explore(Path start) {
    for (Path path = start; path != null && budget > 0; path = nextPath()) {
      try {
        if (path.inCall == null || comesBack(path.inCall)) {
          path.inCall = null;
          while (budget > 0 && step(path)) {
            budget--;
          }
        }
      } catch (Malformed outsideTheCode) {
        // This path ends, and the others go on.
      }
    }
  }

  private @Nullable Path nextPath() {
    return (!branched.isEmpty() ? branched : !withoutSp.isEmpty() ? withoutSp : doubted).poll();
  }

  /** True if the path goes straight on. */
  private boolean step(Path path) {
    if (path.mayOverrun && analyser.startsFunction(path.address)) {
      return false;
    } else if (!visited.add(path.address)) {
      rejoin(path);
      return false;
    }
    Instruction instruction = decoder.decode(path.address);
    if (!visit(path, instruction)) {
      return false;
    }
    boolean isConditional = instruction.isConditional() || path.guarded > 0;
    path.guarded = Math.max(path.guarded - 1, instruction.guarded());
    path.mayOverrun &= instruction.flow() == Flow.NEXT && instruction.effects().isEmpty();
    path.address = instruction.next();
    if (!isConditional || instruction.isCall()) {
      path.skippedEpilogue = false;
      return run(path, instruction, isConditional);
    }
    if (instruction.flow() == Flow.NEXT) {
      path.passOver(instruction);
    } else if (!path.skippedEpilogue) {
      Path taken = new Path(path);
      if (run(taken, instruction, false)) {
        branched.addFirst(taken);
      }
    }
    return true;
  }

  private boolean run(Path path, Instruction instruction, boolean mayBeSkipped) {
    boolean hadSp = path.sp().isFromRegister();
    path.apply(instruction);
    switch (instruction.flow()) {
      case NEXT -> {
        boolean losesSp = hadSp && !path.sp().isFromRegister();
        if (losesSp) {
          withoutSp.addLast(path);
        }
        return !losesSp;
      }
      case JUMP -> {
        path.address = instruction.target();
        return true;
      }
      case SYSTEM_CALL -> {
        boolean exits = analyser.exitsThread(path);
        path.clobber(0);
        return !exits;
      }
      case CALL, COMPUTED_CALL -> {
        passCall(path, instruction);
        path.inCall = mayBeSkipped ? null : instruction;
        postpone(path);
      }
      case COMPUTED_JUMP -> {
        leave(path, instruction);
        if (analyser.landmarks.isCompiled()) {
          // One of the cases nearly always follows a switch, unless its table lies there.
          path.address = decoder.hasTablesInCode() ? instruction.target() : path.address;
          path.clobber(architecture.pc());
          path.hasPassedSwitch = true;
          postpone(path);
        }
      }
      case RETURN, TAIL_CALL -> leave(path, instruction);
      case TRAP -> {}
    }
    return false;
  }

  private void postpone(Path path) {
    path.doubts++;
    path.mayOverrun = true;
    doubted.addLast(path);
  }
}
