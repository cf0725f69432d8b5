package dev.unspool.record.step;

import dev.unspool.base.Malformed;
import dev.unspool.isa.Code;
import dev.unspool.isa.Stepping;
import dev.unspool.isa.Transfer;
import dev.unspool.isa.Transfer.Kind;
import dev.unspool.record.event.BranchFilter;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The branches of one sample. From each stop it reads ahead through the code as far as the code
 * alone decides, and names the place of the next stop. What it has read ahead counts only once the
 * thread has arrived there.
 */
final class Trail {
  static final long NOWHERE = 0;

  /** A filter may wait long for its kind of branch, so the steps are limited too. */
  private static final int STEPS_PER_BRANCH = 16;

  private static final int LEAST_STEPS = 64;

  /** In instructions. It ends a loop that decides nothing. */
  private static final int LONGEST_STEP = 4096;

  private static final int CODE_WINDOW = 512;

  /** No instruction or exclusive pair is longer. */
  private static final int CODE_MARGIN = 128;

  /** The memory of the thread. */
  interface Memory {
    /** As much as is readable. The buffer holds until the next call. */
    ByteBuffer read(long address, int size);
  }

  private final Stepping isa;
  private final Memory memory;
  private final long filter;
  private final long[] sources;
  private final long[] targets;
  private final Kind[] kinds;
  private int count;
  private int foreseen;
  private int steps;
  private long stop;
  private @Nullable Transfer atomic;
  private boolean entersKernel;

  Trail(Stepping isa, Memory memory, long filter, int depth) {
    this.isa = isa;
    this.memory = memory;
    this.filter = filter;
    sources = new long[depth];
    targets = new long[depth];
    kinds = new Kind[depth];
  }

  /** Plans the step from where the thread stands. False if the trail ends here. */
  boolean plan(ByteBuffer registers) {
    foreseen = count;
    atomic = null;
    entersKernel = false;
    if (count == sources.length || steps >= LEAST_STEPS + STEPS_PER_BRANCH * sources.length) {
      return false;
    }
    try {
      stop = isa.pc(registers);
      // Only a thread that stands at a breakpoint passes it once. The first stop is at none.
      if (steps++ > 0 && !decide(registers)) {
        return false;
      } else if (atomic == null) {
        readAhead();
      }
      return true;
    } catch (Malformed unreadable) {
      return false;
    }
  }

  private boolean decide(ByteBuffer registers) {
    Code code = codeAt(stop);
    Transfer here = isa.decode(code, stop);
    switch (here.kind()) {
      case NONE -> stop = here.next();
      case JUMP, CALL -> foresee(here, here.target());
      case CONDITIONAL, COMPUTED_JUMP, COMPUTED_CALL, RETURN -> {
        stop = isa.destination(code, registers, this::wordAt);
        if (here.kind() != Kind.CONDITIONAL || stop != here.next()) {
          foresee(here, stop);
        }
      }
      case SYSTEM_CALL -> {
        entersKernel = true;
        stop = here.next();
        return isa.isPlainSystemCall(registers);
      }
      case ATOMIC -> {
        atomic = here;
        stop = here.next();
      }
      case OPAQUE -> {
        return false;
      }
    }
    return true;
  }

  private void readAhead() {
    Code code = codeAt(stop);
    for (int i = 0; i < LONGEST_STEP && foreseen < sources.length; i++) {
      code = code.holds(stop, CODE_MARGIN) ? code : codeAt(stop);
      Transfer next = isa.decode(code, stop);
      switch (next.kind()) {
        case NONE -> stop = next.next();
        case JUMP, CALL -> foresee(next, next.target());
        default -> {
          return;
        }
      }
    }
  }

  private Code codeAt(long address) {
    return new Code(address, memory.read(address, CODE_WINDOW));
  }

  private long wordAt(long address) {
    ByteBuffer word = memory.read(address, Long.BYTES);
    if (word.remaining() < Long.BYTES) {
      throw new Malformed("a branch goes through memory that cannot be read");
    }
    return word.getLong(0);
  }

  private void foresee(Transfer branch, long target) {
    Kind kind = branch.kind() == Kind.ATOMIC ? Kind.CONDITIONAL : branch.kind();
    if (BranchFilter.keeps(filter, kind)) {
      sources[foreseen] = branch.from();
      targets[foreseen] = target;
      kinds[foreseen++] = kind;
    }
    stop = target;
  }

  /** Where the planned step ends. */
  long stop() {
    return stop;
  }

  /** Where it may end instead, or {@link #NOWHERE}. */
  long otherStop() {
    return atomic == null ? NOWHERE : atomic.target();
  }

  /** Whether the planned step begins with a system call. */
  boolean entersKernel() {
    return entersKernel;
  }

  /** Completes the planned step. False if the thread has gone another way. */
  boolean arrive(long pc) {
    if (atomic != null && pc == atomic.target()) {
      foresee(atomic, pc);
    }
    if (pc == stop) {
      count = foreseen;
    }
    return pc == stop;
  }

  int steps() {
    return steps;
  }

  int count() {
    return count;
  }

  /** Puts a sample's branch stack, which has the newest entry first. */
  void put(ByteBuffer out) {
    out.putLong(count);
    for (int i = count - 1; i >= 0; i--) {
      out.putLong(sources[i]).putLong(targets[i]).putLong(BranchFilter.flags(filter, kinds[i]));
    }
  }
}
