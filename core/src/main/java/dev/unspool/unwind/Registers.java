package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Evaluator;
import dev.unspool.dwarf.frame.Location;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.aarch64.Aarch64;
import dev.unspool.isa.x86.X86_64;
import dev.unspool.process.AddressSpace;
import org.jspecify.annotations.Nullable;

/** Every register of one frame, and the step from it to its caller by a {@link Row}. */
final class Registers implements Evaluator.Frame {
  /** No kernel gives a process less than this many bits of address on aarch64. */
  private static final long SMALLEST_SPACE = (1L << 36) - 1;

  private final Evaluator evaluator = new Evaluator(this);
  private final long[] values = new long[Row.REGISTERS];
  private Snapshot snapshot = new Snapshot();
  private Architecture architecture = X86_64.INSTANCE;
  private long addressBits;
  private long pc;
  private boolean isReturn;
  private int known;

  /** Of the registers that are not known, those whose slots lie outside the copy of the stack. */
  private int uncopied;

  private @Nullable End failure;

  /**
   * The bits of a return address that are not its signature. Nothing in a recording says how wide
   * an aarch64 address is, but the highest mapping shows it.
   */
  static long addressBits(Architecture architecture, AddressSpace space) {
    return Aarch64.INSTANCE.equals(architecture)
        ? -1L >>> Long.numberOfLeadingZeros((space.end() - 1) | SMALLEST_SPACE)
        : -1L;
  }

  void load(Snapshot sampled, AddressSpace space) {
    snapshot = sampled;
    architecture = sampled.architecture();
    addressBits = addressBits(architecture, space);
    pc = sampled.register(architecture.pc());
    isReturn = false;
    known = 0;
    uncopied = 0;
    for (int number = 0; number < architecture.pc(); number++) {
      values[number] = sampled.register(number);
      known |= values[number] == Snapshot.UNKNOWN ? 0 : 1 << number;
    }
  }

  void copy(Registers other) {
    System.arraycopy(other.values, 0, values, 0, values.length);
    snapshot = other.snapshot;
    architecture = other.architecture;
    addressBits = other.addressBits;
    pc = other.pc;
    isReturn = other.isReturn;
    known = other.known;
    uncopied = other.uncopied;
  }

  /** Without a signature, but with the bit that selects Thumb. */
  long pc() {
    return pc;
  }

  boolean isReturn() {
    return isReturn;
  }

  /** The stack pointer; after a frame record on aarch64, only the least that it can be. */
  long sp() {
    return values[architecture.sp()];
  }

  /** The stack pointer, or 0 if it is unknown. */
  long exactSp() {
    return knows(architecture.sp()) ? sp() : 0;
  }

  /** A register's value, or {@link Snapshot#UNKNOWN}. */
  long get(int number) {
    return number >= 0 && knows(number) ? values[number] : Snapshot.UNKNOWN;
  }

  /** A word of the stack as a return address, without its signature. */
  long stripped(long word) {
    return word & addressBits;
  }

  private boolean knows(int number) {
    return (known >>> number & 1) != 0;
  }

  /** Where a row says that the return address is stored, or 0 if it is in no slot. */
  long returnSlot(Row row) {
    failure = null;
    long slot = evaluator.sum(row.returnAddress(), cfa(row));
    return failure == null && row.returnAddress().inMemory() ? slot : 0;
  }

  void moveSp(long address) {
    set(architecture.sp(), address);
  }

  /** Makes {@code caller} the frame above a return address that was found on the stack. */
  void returnTo(long address, long callerSp, Registers caller) {
    caller.copy(this);
    caller.pc = stripped(address);
    caller.isReturn = true;
    caller.set(architecture.sp(), callerSp);
    caller.forgetLr();
  }

  /** Makes {@code caller} the frame above this one, or else says why that cannot be done. */
  @Nullable End step(Row row, Registers caller) {
    failure = null;
    long cfa = cfa(row);
    long returnAddress = value(row.returnAddress(), cfa);
    if (failure != null) {
      return failure;
    }
    caller.copy(this);
    caller.pc = stripped(returnAddress);
    caller.isReturn = !row.isSignalFrame();
    caller.set(architecture.sp(), cfa);
    for (int left = row.ruled(); left != 0; left &= left - 1) {
      int number = Integer.numberOfTrailingZeros(left);
      Location rule = row.rule(number);
      if (rule != null) {
        restore(number, rule, cfa, caller);
      }
    }
    if (caller.isReturn) {
      caller.forgetLr();
    }
    return null;
  }

  private long cfa(Row row) {
    Location cfa = row.cfa();
    if (!cfa.countsFrom(architecture.sp()) || knows(architecture.sp()) || !isReturn) {
      return value(cfa, 0);
    }
    // A frame record does not say where its frame ends, but the caller's own record places that.
    Location savedFp = row.rule(architecture.fp());
    boolean hasRecord =
        savedFp != null
            && savedFp.isAtCfa()
            && row.returnAddress().offset() == savedFp.offset() + architecture.wordSize()
            && get(architecture.fp()) >= sp();
    return savedFp != null && hasRecord
        ? get(architecture.fp()) - savedFp.offset()
        : sp() + cfa.offset();
  }

  private void forgetLr() {
    if (architecture.hasLr()) {
      forget(architecture.lr(), false); // the call overwrote it
    }
  }

  private void restore(int number, Location rule, long cfa, Registers caller) {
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

  private long value(Location location, long cfa) {
    long sum = evaluator.sum(location, cfa);
    return location.inMemory() ? memory(sum, architecture.wordSize()) : sum;
  }

  private void set(int number, long value) {
    values[number] = value;
    known |= 1 << number;
  }

  private void forget(int number, boolean isUncopied) {
    known &= ~(1 << number);
    uncopied = isUncopied ? uncopied | 1 << number : uncopied & ~(1 << number);
  }

  @Override
  public long register(int number) {
    if (number == architecture.pc()) {
      return pc;
    }
    if (number < 0 || number >= Long.SIZE) {
      return fail(End.BAD_TABLE);
    }
    if (number >= Row.REGISTERS) { // such as the length of SVE's vectors, which no call changes
      long value = snapshot.register(number);
      return value == Snapshot.UNKNOWN ? fail(End.NO_REGISTERS) : value;
    }
    if (knows(number)) {
      return values[number];
    }
    if (number == architecture.lr() && isReturn) {
      return fail(End.BAD_TABLE);
    }
    return fail((uncopied >>> number & 1) != 0 ? End.DUMP_EXHAUSTED : End.NO_REGISTERS);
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
