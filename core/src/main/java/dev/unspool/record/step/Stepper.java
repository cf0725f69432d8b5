package dev.unspool.record.step;

import dev.unspool.isa.Architectures;
import dev.unspool.isa.Stepping;
import dev.unspool.linux.SystemError;
import dev.unspool.record.step.Confidence.Level;
import dev.unspool.record.stop.Stop;
import dev.unspool.record.stop.StopHandler.Refusal;
import dev.unspool.record.stop.TracedThread;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Follows a held thread from branch to branch. */
final class Stepper {
  private static final Stepping ISA = Architectures.host().stepping();

  private final TracedThread thread;
  private final BranchTrace trace;
  private final BreakpointSignal cue;
  private final Breakpoint stop;
  private final Breakpoint otherStop;

  private Stepper(TracedThread thread, BranchTrace trace, BreakpointSignal cue) {
    this.thread = thread;
    this.trace = trace;
    this.cue = cue;
    stop = new Breakpoint(thread.tid(), cue.signal());
    otherStop = new Breakpoint(thread.tid(), cue.signal());
  }

  /** Its next branches, or null if it was lost on the way. */
  static @Nullable BranchTrace follow(Stop held, long filter, int depth, Level level)
      throws Refusal {
    BranchTrace trace = new BranchTrace(ISA, held.thread().memory(), filter, depth);
    if (level == Level.CAREFUL) {
      trace.beginWithCare();
    }
    if (held.thread().owesStep()) {
      trace.beginUnseen();
    }
    try (BreakpointSignal cue = new BreakpointSignal(held.thread(), held.signals())) {
      return new Stepper(held.thread(), trace, cue).walk(level) ? trace : null;
    } catch (SystemError error) {
      if (error.errno() == SystemError.ESRCH) {
        return null;
      }
      throw new Refusal("no breakpoint: " + error.getMessage());
    }
  }

  private boolean walk(Level level) throws SystemError {
    ByteBuffer registers = thread.registers();
    try (stop;
        otherStop) {
      while (thread.readFloats() && trace.plan(registers)) {
        if (level == Level.TRUSTING && trace.foreseesAll() && !trace.wasRetraced()) {
          trace.accept();
          break;
        }
        long pc = ISA.pc(registers);
        boolean isCued = step();
        if (!thread.readRegisters()) {
          return false;
        } else if (!isCued) {
          // A signal that came while the thread was held has stopped it before it could move.
          return ISA.pc(registers) == pc && trace.steps() > 0;
        } else if (!trace.arrive(registers) && !trace.retrace()) {
          return false;
        }
      }
      return thread.readRegisters();
    }
  }

  private boolean step() throws SystemError {
    stop.at(trace.stop(), ISA.breakpointLength(), trace.visits());
    if (trace.otherStop() != BranchTrace.NOWHERE) {
      otherStop.at(trace.otherStop(), ISA.breakpointLength(), 1);
    }
    long from = ISA.pc(thread.registers());
    boolean isCued = cue.step(trace.visits());
    if (ISA.stepsPastBreakpoints() && thread.readRegisters()) {
      long pc = ISA.pc(thread.registers());
      thread.setOwesStep(
          isCued ? pc == trace.stop() || pc == trace.otherStop() : thread.owesStep() && pc == from);
    }
    otherStop.remove();
    return isCued;
  }
}
