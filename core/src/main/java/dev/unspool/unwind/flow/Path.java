package dev.unspool.unwind.flow;

import dev.unspool.isa.Architecture;
import dev.unspool.isa.Effect;
import dev.unspool.isa.Instruction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One way through the code: where it has got to, and what it has done to registers and stack. */
final class Path {
  /** The stores so far, the latest first. Paths that part share the earlier ones. */
  record Store(Value address, Value content, @Nullable Store earlier) {}

  /** The instructions that it has run, the latest first. */
  record History(Instruction instruction, @Nullable History earlier, int length) {}

  private final Architecture architecture;
  private final Value[] registers;
  private @Nullable Store stores;
  private @Nullable History history;

  long address;

  /** How often it has assumed something: that a call returns, or where a computed jump goes. */
  int doubts;

  /** The call that it has just passed, until it is known whether that can return. */
  @Nullable Instruction inCall;

  /** Only padding has followed its last assumption, so the next function may start here. */
  boolean mayOverrun;

  boolean hasPassedSwitch;

  /** It has passed an instruction that other paths reach with another stack pointer. */
  boolean isSpVague;

  /** How many of the next instructions are conditional. */
  int guarded;

  /** It has passed over a conditional change of sp, so the exit that belongs to it is closed. */
  boolean skippedEpilogue;

  Path(Architecture architecture, long address) {
    this.architecture = architecture;
    this.address = address;
    registers = new Value[architecture.pc() + 1];
    for (int number = 0; number < registers.length; number++) {
      registers[number] = Value.initial(number);
    }
  }

  Path(Path other) {
    architecture = other.architecture;
    registers = other.registers.clone();
    stores = other.stores;
    history = other.history;
    address = other.address;
    doubts = other.doubts;
    hasPassedSwitch = other.hasPassedSwitch;
    isSpVague = other.isSpVague;
  }

  Value get(int register) {
    return registers[register];
  }

  Value sp() {
    return registers[architecture.sp()];
  }

  @Nullable Store stores() {
    return stores;
  }

  @Nullable History history() {
    return history;
  }

  /** After a computed jump: whether its target was worked out, and not passed in or loaded. */
  boolean jumpsByTable() {
    Value target = get(architecture.pc());
    return target.isInitial(architecture.pc())
        || (!target.isFromRegister() && target.slot() == null);
  }

  void apply(Instruction instruction) {
    history = new History(instruction, history, history == null ? 1 : history.length() + 1);
    List<Effect> effects = instruction.effects();
    for (int i = 0; i < effects.size(); i++) {
      Effect effect = effects.get(i);
      if (effect.kind() == Effect.Kind.STORE) {
        store(effect);
      } else {
        registers[effect.register()] = result(effect);
      }
    }
  }

  /** The instruction may or may not run. The stack is taken as if it does not. */
  void passOver(Instruction instruction) {
    for (Effect effect : instruction.effects()) {
      skippedEpilogue |= effect.register() == architecture.sp();
    }
  }

  void clobber(int register) {
    registers[register] = Value.unknown();
  }

  /** Forgets what a call need not preserve, and drops the bytes that it pops. */
  void call(int calleeSaved, int popped) {
    registers[architecture.sp()] = sp().plus(popped);
    for (int number = 0; number < architecture.pc(); number++) {
      if (number != architecture.sp() && (calleeSaved >>> number & 1) == 0) {
        clobber(number);
      }
    }
  }

  Value load(Value from) {
    for (Store store = stores; store != null; store = store.earlier()) {
      if (store.address().is(from)) {
        return store.content();
      }
    }
    return Value.storedAt(from);
  }

  void store(Value to, Value content) {
    stores = new Store(to, content, stores);
  }

  private void store(Effect effect) {
    Value base = registers[effect.base()];
    if (base.root() == sp().root() || base.root() == registers[architecture.fp()].root()) {
      boolean isKnown = effect.register() != Architecture.NO_REGISTER;
      Value content = isKnown ? registers[effect.register()] : Value.unknown();
      store(base.plus(effect.operand()), content);
    }
  }

  private Value result(Effect effect) {
    Value base = registers[effect.base()];
    return switch (effect.kind()) {
      case ADD -> base.plus(effect.operand());
      case CONSTANT -> Value.constant(effect.operand());
      case LOAD -> load(base.plus(effect.operand()));
      case ADD_REGISTER, SUBTRACT_REGISTER -> {
        Value right = registers[(int) effect.operand()];
        long amount = effect.kind() == Effect.Kind.ADD_REGISTER ? right.offset() : -right.offset();
        yield right.isConstant() ? base.plus(amount) : Value.unknown();
      }
      case CLOBBER, STORE -> Value.unknown();
    };
  }
}
