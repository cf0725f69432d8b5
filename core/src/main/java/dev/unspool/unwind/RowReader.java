package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Evaluator;
import dev.unspool.dwarf.frame.RegisterRule;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.FrameRecord;
import dev.unspool.process.AddressSpace;
import dev.unspool.stack.End;
import org.jspecify.annotations.Nullable;

/** Follows {@link Row}s through the stack of one sample. */
final class RowReader implements Evaluator.Frame {
  private final Evaluator evaluator = new Evaluator(this);
  private final Snapshot snapshot;
  private final Architecture architecture;
  private final long addressBits;

  // The frame whose row is being read, and the first thing that has gone wrong with it.
  private Registers frame;
  private @Nullable End failure;

  RowReader(Snapshot snapshot, AddressSpace space, Registers sampled) {
    this.snapshot = snapshot;
    architecture = snapshot.architecture();
    addressBits = architecture.addressBits(space.end() - 1);
    frame = sampled;
  }

  /** A word of the stack or a register as a return address, without its signature. */
  long stripped(long word) {
    return word & addressBits;
  }

  /** The caller by this row, whatever its address is, or else why the row cannot be followed. */
  Step follow(Row row, Registers callee, Evidence evidence) {
    begin(callee);
    return follow(row, cfa(row), evidence);
  }

  /** The same for a row whose CFA has been found by other means. */
  Step follow(Row row, long cfa, Registers callee, Evidence evidence) {
    begin(callee);
    return follow(row, cfa, evidence);
  }

  /** Where a row says that the return address is stored, or 0 if it is in no slot. */
  long returnSlot(Row row, Registers callee) {
    begin(callee);
    long slot = evaluator.sum(row.returnAddress(), cfa(row));
    return failure == null && row.returnAddress().inMemory() ? slot : 0;
  }

  /** The frame above a return address on the stack, if its callee has saved no register. */
  Registers returningFrom(long slot, Registers callee) {
    Registers caller =
        new Registers(callee, stripped(snapshot.word(slot)), slot + architecture.wordSize(), true);
    forgetLr(caller);
    return caller;
  }

  private void begin(Registers callee) {
    frame = callee;
    failure = null;
  }

  private Step follow(Row row, long cfa, Evidence evidence) {
    long returnAddress = value(row.returnAddress(), cfa);
    if (failure != null) {
      // A return address that does not lie in the frame belongs to a saved context.
      boolean isElsewhere = failure == End.DUMP_EXHAUSTED && isApartFromFrame(row);
      return new Step.Pass(isElsewhere ? End.STACK_SWITCH : failure);
    }
    Registers caller = new Registers(frame, stripped(returnAddress), cfa, !row.isSignalFrame());
    for (int left = row.ruled(); left != 0; left &= left - 1) {
      int number = Integer.numberOfTrailingZeros(left);
      RegisterRule rule = row.rule(number);
      if (rule != null) {
        restore(number, rule, cfa, caller);
      }
    }
    if (caller.isReturn()) {
      forgetLr(caller);
    }
    return new Step.Caller(caller, evidence);
  }

  private boolean isApartFromFrame(Row row) {
    RegisterRule place = row.returnAddress();
    return place.base() == RegisterRule.Base.REGISTER
        && place.register() != architecture.sp()
        && place.register() != architecture.fp();
  }

  private long cfa(Row row) {
    RegisterRule cfa = row.cfa();
    int sp = architecture.sp();
    if (!cfa.countsFrom(sp) || frame.knows(sp) || !frame.isReturn()) {
      return value(cfa, 0);
    }
    // A frame record does not say where its frame ends, but the caller's own record places that.
    RegisterRule savedFp = row.rule(architecture.fp());
    boolean hasRecord =
        architecture.frameRecord() == FrameRecord.ANYWHERE
            && savedFp != null
            && savedFp.isAtCfa()
            && row.returnAddress().offset() == savedFp.offset() + architecture.wordSize()
            && frame.get(architecture.fp()) >= frame.sp();
    return savedFp != null && hasRecord
        ? frame.get(architecture.fp()) - savedFp.offset()
        : frame.sp() + cfa.offset();
  }

  private void forgetLr(Registers caller) {
    if (architecture.hasLr()) {
      caller.forget(architecture.lr(), false); // the call overwrote it
    }
  }

  private void restore(int number, RegisterRule rule, long cfa, Registers caller) {
    failure = null;
    long value = evaluator.sum(rule, cfa);
    if (rule.inMemory() && failure == null) {
      if (snapshot.wasPopped(value)) {
        return;
      }
      value = memory(value, architecture.wordSize());
    }
    if (failure == null) {
      caller.set(number, value);
    } else {
      caller.forget(number, failure == End.DUMP_EXHAUSTED);
    }
  }

  private long value(RegisterRule location, long cfa) {
    long sum = evaluator.sum(location, cfa);
    return location.inMemory() ? memory(sum, architecture.wordSize()) : sum;
  }

  @Override
  public long register(int number) {
    if (number == architecture.pc()) {
      return frame.pc();
    }
    if (number < 0 || number >= Long.SIZE) {
      return fail(End.BAD_TABLE);
    }
    if (number >= Row.REGISTERS) { // such as the length of SVE's vectors, which no call changes
      long value = snapshot.register(number);
      return value == Snapshot.UNKNOWN ? fail(End.NO_REGISTERS) : value;
    }
    if (frame.knows(number)) {
      return frame.get(number);
    }
    if (number == architecture.lr() && frame.isReturn()) {
      return fail(End.BAD_TABLE);
    }
    return fail(frame.isUncopied(number) ? End.DUMP_EXHAUSTED : End.NO_REGISTERS);
  }

  @Override
  public long memory(long address, int size) {
    if (Integer.bitCount(size) != 1 || size > Long.BYTES) {
      return fail(End.BAD_TABLE);
    }
    return snapshot.holds(address, size)
        ? snapshot.read(address, size)
        : fail(snapshot.whyMissing(address));
  }

  @Override
  public void reject() {
    fail(End.BAD_TABLE);
  }

  private long fail(End reason) {
    if (failure == null) {
      failure = reason;
    }
    return 0;
  }
}
