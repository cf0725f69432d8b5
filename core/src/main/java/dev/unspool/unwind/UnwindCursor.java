package dev.unspool.unwind;

import dev.unspool.dwarf.frame.RegisterRule;
import dev.unspool.isa.Architecture;
import dev.unspool.process.Mapping;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The next frame of a stack that the unwinder and a language's runtime walk by turns. Each moves it
 * to the first frame that is not its own. It is used over again.
 */
@SuppressWarnings("NullAway.Init") // it is started before it is read
public final class UnwindCursor {
  /** Stands for a value that the sample lacks. */
  public static final long UNKNOWN = Snapshot.UNKNOWN;

  /** Tells which frames the unwinder leaves to others. It is not asked where a table is plain. */
  public interface Boundary {
    boolean isForeign(Mapping mapping, long pc, long sp, boolean isReturn);
  }

  private final Boundary boundary;
  Snapshot snapshot;
  private long pc;
  private long sp;
  private long fp;
  private boolean isReturn;
  private Origin origin;
  private @Nullable Registers others;
  boolean isHandedOver;

  /** If set, it gets the registers of each frame of a general walk. */
  @Nullable List<IntToLongFunction> kept;

  public UnwindCursor(Boundary boundary) {
    this.boundary = boundary;
  }

  /** For looking at a sample, and not for a walk. */
  public static UnwindCursor at(Snapshot sample) {
    UnwindCursor cursor = new UnwindCursor((_, _, _, _) -> false);
    cursor.start(sample);
    return cursor;
  }

  /** Puts it at the sampled instruction. */
  public void start(Snapshot sample) {
    snapshot = sample;
    moveTo(sample.register(architecture().pc()), sampledSp(), sampledFp(), false, Origin.SAMPLED);
  }

  public void moveTo(long newPc, long newSp, long newFp, boolean isReturnAddress, Origin foundBy) {
    pc = newPc;
    sp = newSp;
    fp = newFp;
    isReturn = isReturnAddress;
    origin = foundBy;
    others = null;
  }

  /** Takes back the frame that a walk has just added, if it is not the unwinder's. */
  boolean takesOver(Mapping mapping, long atSp, long atFp, @Nullable Registers all, Frames out) {
    int last = out.size() - 1;
    if (kept != null && all != null) {
      kept.add(all::get);
    }
    isHandedOver = boundary.isForeign(mapping, out.address(last), atSp, out.isReturn(last));
    if (isHandedOver) {
      moveTo(out.address(last), atSp, atFp, out.isReturn(last), out.origin(last));
      others = all;
      out.truncate(last);
    }
    return isHandedOver;
  }

  /** For a general walk that starts here. A runtime tells no other registers than these three. */
  Registers registers() {
    Registers sampled = new Registers(snapshot);
    if (isSampled()) {
      return sampled;
    }
    Registers frame = new Registers(sampled, pc, sp, isReturn);
    for (int number = 0; number < architecture().pc(); number++) {
      long value = register(number);
      if (value == UNKNOWN) {
        frame.forget(number, false);
      } else {
        frame.set(number, value);
      }
    }
    return frame;
  }

  public long pc() {
    return pc;
  }

  public long sp() {
    return sp;
  }

  public long fp() {
    return fp;
  }

  public long sampledSp() {
    return snapshot.stackStart();
  }

  public long sampledFp() {
    return snapshot.register(architecture().fp());
  }

  public boolean isReturn() {
    return isReturn;
  }

  public Origin origin() {
    return origin;
  }

  /** Whether it is still at the sampled instruction. */
  public boolean isSampled() {
    return origin == Origin.SAMPLED;
  }

  public Architecture architecture() {
    return snapshot.architecture();
  }

  /** The value of a register in this frame, by its DWARF number, or {@link #UNKNOWN}. */
  public long register(int number) {
    Architecture architecture = architecture();
    if (number >= architecture.pc()) {
      return UNKNOWN;
    } else if (number == architecture.sp() || number == architecture.fp()) {
      return number == architecture.sp() ? sp : fp;
    }
    return others != null ? others.get(number) : isSampled() ? snapshot.register(number) : UNKNOWN;
  }

  /** What a rule that counts from a register gives in this frame, or {@link #UNKNOWN}. */
  public long valueOf(RegisterRule rule) {
    long base = rule.base() == RegisterRule.Base.REGISTER ? register(rule.register()) : UNKNOWN;
    if (base == UNKNOWN) {
      return UNKNOWN;
    }
    return rule.inMemory() ? word(base + rule.offset()) : base + rule.offset();
  }

  /** A word of the copied stack, or {@link #UNKNOWN}. */
  public long word(long address) {
    return snapshot.holds(address) ? snapshot.word(address) : UNKNOWN;
  }

  public boolean holds(long address) {
    return snapshot.holds(address);
  }

  /** Why the copy of the stack lacks this address. */
  public End whyMissing(long address) {
    return snapshot.whyMissing(address);
  }
}
