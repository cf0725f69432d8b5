package dev.unspool.runtime.hotspot;

import static dev.unspool.dwarf.frame.RegisterRule.atRegister;
import static dev.unspool.dwarf.frame.RegisterRule.registerPlus;

import dev.unspool.dwarf.frame.RegisterRule;
import dev.unspool.isa.Architecture;
import dev.unspool.runtime.RuntimeKind;
import org.jspecify.annotations.Nullable;

/** How to get from a frame of a JVM's code on x86-64 to its caller's pc, sp and fp. */
record CallerRule(RegisterRule pc, RegisterRule sp, RegisterRule fp) {
  static final int WORD = Long.BYTES;

  /** r13 has the stack pointer of a caller while a call passes into or out of the interpreter. */
  static final int SENDER_SP = 13;

  /** rdx has the return address while an exception leaves an interpreted frame. */
  private static final int THROWING_PC = 1;

  private static final Architecture ISA = RuntimeKind.WALKED;
  private static final int SP = ISA.sp();
  private static final int FP = ISA.fp();

  /** The interpreter moves the stack pointer to make room for locals, and notes the old one. */
  static final CallerRule INTERPRETED =
      new CallerRule(atRegister(FP, WORD), atRegister(FP, -WORD), atRegister(FP, 0));

  /** The same before it has done so. */
  static final CallerRule ENTERING =
      new CallerRule(atRegister(FP, WORD), registerPlus(SENDER_SP, 0), atRegister(FP, 0));

  /**
   * Null if the code does not tell. In the interpreter that means that the frame pointer leads to a
   * frame, and a rule that it may not.
   */
  static @Nullable CallerRule at(CodeBlob blob, long pc) {
    if (blob.code instanceof StubCode stubs) {
      stubs.refresh();
    }
    if (blob.scopes != null && pc >= blob.scopes.handlers.exception()) {
      return ofSize(blob.frameSize);
    }
    Lookahead ahead = new Lookahead(blob, ISA, pc);
    CallerRule rule =
        blob.kind == CodeBlob.Kind.INTERPRETER ? ofInterpreter(ahead) : ofCode(blob, ahead);
    // An interpreted caller needs no stack pointer, and a compiled one no frame pointer.
    return rule != null && Lookahead.isKnown(rule.pc) ? rule : null;
  }

  private static @Nullable CallerRule ofCode(CodeBlob blob, Lookahead ahead) {
    boolean isStub = blob.kind == CodeBlob.Kind.STUB;
    RegisterRule sp = ahead.register(SP);
    RegisterRule fp = ahead.register(FP);
    return switch (ahead.stop) {
      case RETURN -> leaving(ahead);
      case BODY, ENTER -> blob.frameSize == 0 ? null : inBody(ahead, blob.frameSize);
      case JUMP ->
          // One of C1's stubs leaves its frame to another, which forwards an exception.
          isStub && blob.frameSize > 0 && !fp.inMemory()
              ? inBody(ahead, fp, 2 * WORD)
              : passingOn(ahead, ahead.plus(sp, WORD));
      case COMPUTED_JUMP -> {
        if (blob.kind == CodeBlob.Kind.ADAPTER) {
          yield passingOn(ahead, ahead.register(SENDER_SP));
        } else if (isStub
            && (isPopped(ahead, fp, 2) || isPopped(ahead, ahead.register(THROWING_PC), 1))) {
          yield throwing(ahead);
        }
        boolean isSwitch = blob.frameSize > 0 && !isPopped(ahead, fp, 1);
        yield isSwitch ? inBody(ahead, blob.frameSize) : passingOn(ahead, ahead.plus(sp, WORD));
      }
    };
  }

  private static @Nullable CallerRule ofInterpreter(Lookahead ahead) {
    RegisterRule fp = ahead.register(FP);
    if (ahead.stop == Lookahead.Stop.ENTER) {
      return new CallerRule(ahead.load(fp, WORD), ahead.register(SENDER_SP), ahead.load(fp, 0));
    } else if (ahead.stop == Lookahead.Stop.BODY || !fp.countsFrom(FP)) {
      return null;
    } else if (ahead.stop == Lookahead.Stop.JUMP) {
      return passingOn(ahead, ahead.plus(ahead.register(SP), WORD));
    }
    RegisterRule throwingPc = ahead.register(THROWING_PC);
    boolean throwsOut = throwingPc.inMemory() && throwingPc.register() == SP;
    return throwsOut && !ahead.register(ISA.pc()).inMemory()
        ? new CallerRule(throwingPc, ahead.register(SP), fp)
        : leaving(ahead);
  }

  /** Whether a value has come from so many words below where the stack pointer ends up. */
  private static boolean isPopped(Lookahead ahead, RegisterRule value, int words) {
    return value.equals(ahead.load(ahead.register(SP), (long) -words * WORD));
  }

  private static CallerRule inBody(Lookahead ahead, int frameSize) {
    return inBody(ahead, ahead.register(SP), frameSize);
  }

  private static CallerRule inBody(Lookahead ahead, RegisterRule bottom, int frameSize) {
    RegisterRule top = ahead.plus(bottom, frameSize);
    return new CallerRule(ahead.load(top, -WORD), top, ahead.load(top, -2 * WORD));
  }

  private static CallerRule ofSize(int size) {
    return new CallerRule(
        atRegister(SP, size - WORD), registerPlus(SP, size), atRegister(SP, size - 2 * WORD));
  }

  private static CallerRule leaving(Lookahead ahead) {
    return new CallerRule(ahead.register(ISA.pc()), ahead.register(SP), ahead.register(FP));
  }

  /** It pops its return address, and jumps to the handler of an exception in its place. */
  private static CallerRule throwing(Lookahead ahead) {
    RegisterRule sp = ahead.register(SP);
    return new CallerRule(ahead.load(sp, -WORD), sp, ahead.register(FP));
  }

  /** It jumps to another callee, which will find the return address on top of the stack. */
  private static CallerRule passingOn(Lookahead ahead, RegisterRule callersSp) {
    return new CallerRule(ahead.load(ahead.register(SP), 0), callersSp, ahead.register(FP));
  }
}
