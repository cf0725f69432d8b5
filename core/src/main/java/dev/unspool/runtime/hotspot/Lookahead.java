package dev.unspool.runtime.hotspot;

import com.carrotsearch.hppc.LongHashSet;
import dev.unspool.base.Malformed;
import dev.unspool.dwarf.frame.RegisterRule;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.Decoder;
import dev.unspool.isa.Effect;
import dev.unspool.isa.Instruction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a JVM's code forward from an instruction, on symbols. A blob has a frame size, but that
 * holds only at safepoints: not in a prologue, an epilogue or around a call that saves registers.
 * Every path from an instruction agrees about the frame, so one is followed, until it leaves the
 * blob or comes to a place where the frame is known. What the registers and the stack hold there is
 * told in terms of what they held at the start.
 */
final class Lookahead {
  /** Code that leaves the stack pointer alone for so long is in the body of its frame. */
  private static final int QUIET_INSTRUCTIONS = 80;

  private static final int MAX_INSTRUCTIONS = 3000;

  /** Numbers from here on stand for values that cannot be told, but can be told apart. */
  private static final int FIRST_OPAQUE = 100;

  enum Stop {
    /** At a safepoint, or far from any change of the stack pointer. */
    BODY,
    /** The interpreter has just pointed the frame pointer at a new frame. */
    ENTER,
    RETURN,
    /** To another blob. */
    JUMP,
    COMPUTED_JUMP
  }

  private record Store(RegisterRule address, RegisterRule value) {}

  private final CodeBlob blob;
  private final Architecture architecture;
  private final Decoder decoder;
  private final RegisterRule[] registers;
  private final List<Store> stores = new ArrayList<>();
  private final LongHashSet passedBranches = new LongHashSet();
  private int opaque = FIRST_OPAQUE;
  private long pc;
  private RegisterRule frame;
  final Stop stop;

  /** Throws {@link Malformed} if the code cannot be read. */
  Lookahead(CodeBlob blob, Architecture architecture, long start) {
    this.blob = blob;
    this.architecture = architecture;
    decoder = architecture.decoder(blob.code);
    registers = new RegisterRule[architecture.pc() + 1];
    for (int number = 0; number < registers.length; number++) {
      registers[number] = RegisterRule.registerPlus(number, 0);
    }
    frame = registers[architecture.fp()];
    pc = start;
    stop = run();
  }

  private Stop run() {
    // A stub has no frame size to fall back on, so it is followed to its end.
    int patience =
        blob.frameSize == 0 && blob.kind == CodeBlob.Kind.STUB
            ? MAX_INSTRUCTIONS
            : QUIET_INSTRUCTIONS;
    for (int count = 0, quiet = 0; count < MAX_INSTRUCTIONS && quiet < patience; count++) {
      if (blob.isSafepoint(pc) || !blob.contains(pc)) {
        break;
      }
      Instruction instruction = decoder.decode(pc);
      quiet++;
      registers[architecture.pc()] = opaque();
      for (Effect effect : instruction.effects()) {
        apply(effect);
        quiet = sets(effect, architecture.sp()) ? 0 : quiet;
        if (blob.kind == CodeBlob.Kind.INTERPRETER && isEnter(effect)) {
          return Stop.ENTER;
        }
      }
      Stop reached = follow(instruction);
      if (reached != null) {
        return reached;
      }
    }
    return Stop.BODY;
  }

  private static boolean sets(Effect effect, int register) {
    return effect.kind() != Effect.Kind.STORE && effect.register() == register;
  }

  private boolean isEnter(Effect effect) {
    return effect.kind() == Effect.Kind.ADD
        && effect.register() == architecture.fp()
        && effect.base() == architecture.sp();
  }

  private @Nullable Stop follow(Instruction instruction) {
    long next = instruction.next();
    switch (instruction.flow()) {
      case NEXT, SYSTEM_CALL -> {}
      case CALL, COMPUTED_CALL -> {
        for (int number = 0; number < registers.length; number++) {
          boolean isKept =
              number == architecture.sp() || (decoder.calleeSaved() >>> number & 1) != 0;
          registers[number] = isKept ? registers[number] : opaque();
        }
      }
      case JUMP -> {
        // A branch is taken when it is met again, which leads out of a loop.
        if (!instruction.isConditional() || !passedBranches.add(pc)) {
          if (!blob.contains(instruction.target())) {
            return Stop.JUMP;
          }
          next = instruction.target();
        }
      }
      case RETURN -> {
        return Stop.RETURN;
      }
      case COMPUTED_JUMP, TAIL_CALL -> {
        return Stop.COMPUTED_JUMP;
      }
      case TRAP -> {
        return Stop.BODY;
      }
    }
    pc = next;
    return null;
  }

  private void apply(Effect effect) {
    if (effect.kind() == Effect.Kind.STORE) {
      RegisterRule value = effect.register() < 0 ? opaque() : registers[effect.register()];
      stores.add(new Store(plus(registers[effect.base()], effect.operand()), value));
    } else if (effect.register() == architecture.sp()
        && effect.base() == architecture.fp()
        && effect.kind() == Effect.Kind.ADD) {
      // A stub that restores all registers has reloaded the frame pointer with the same value.
      registers[architecture.sp()] = plus(frame, effect.operand());
    } else {
      registers[effect.register()] =
          switch (effect.kind()) {
            case ADD -> plus(registers[effect.base()], effect.operand());
            case LOAD -> load(registers[effect.base()], effect.operand());
            default -> opaque();
          };
      frame = registers[architecture.fp()].inMemory() ? frame : registers[architecture.fp()];
    }
  }

  private RegisterRule opaque() {
    return RegisterRule.registerPlus(opaque++, 0);
  }

  RegisterRule register(int number) {
    return registers[number];
  }

  RegisterRule plus(RegisterRule value, long offset) {
    if (offset == 0) {
      return value;
    }
    return value.inMemory()
        ? opaque()
        : RegisterRule.registerPlus(value.register(), value.offset() + offset);
  }

  RegisterRule load(RegisterRule base, long offset) {
    if (base.inMemory()) {
      return opaque();
    }
    long at = base.offset() + offset;
    for (Store store : stores.reversed()) {
      RegisterRule address = store.address();
      if (!address.inMemory() && address.register() == base.register() && address.offset() == at) {
        return store.value();
      }
    }
    return RegisterRule.atRegister(base.register(), at);
  }

  static boolean isKnown(RegisterRule value) {
    return value.register() < FIRST_OPAQUE;
  }
}
