package dev.unspool.record.step;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Malformed;
import dev.unspool.isa.Emulator;
import dev.unspool.isa.Memory;
import dev.unspool.isa.Stepping;
import dev.unspool.isa.Transfer;
import dev.unspool.isa.Transfer.Kind;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.record.event.BranchFilter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * The branches of one sample. A stop costs as much as a thousand emulated instructions, so from
 * each stop it emulates as far as it can, and names the place of the next. What it has foreseen
 * counts once the thread has arrived there with the registers that were foreseen, or once it is
 * accepted.
 */
final class BranchTrace {
  static final long NOWHERE = 0;

  // A filter may wait long for its kind of branch, so these are limited too: for each entry.
  private static final int STEPS_PER_BRANCH = 8;
  private static final int INSTRUCTIONS_PER_BRANCH = 512;
  private static final int LEAST_ALLOWANCE = 8;

  private static final int OWN_STACK = 4 << 10;
  private static final int SCATTERED_READS = 12;
  private static final double NANOS_PER_INSTRUCTION = 0.25;

  /** Five times what the second-level cache takes, and a fifth of what memory does. */
  private static final double NANOS_PER_SCATTERED_READ = 20;

  /** An emulator at the end of the planned step, and what it began with. */
  private record Emulation(Emulator played, ByteBuffer registers, SeenMemory memory) {}

  private final Stepping isa;
  private final Memory memory;
  private final long filter;
  private final long[] sources;
  private final long[] targets;
  private final Kind[] kinds;
  private RemoteCode code;
  private Loops loops = new Loops();
  private boolean isAhead;
  private int dataReads;
  private int count;
  private int steps;
  private int instructions;
  private int instructionsLeft;
  private boolean isCareful;
  private boolean isAtBreakpoint;

  // The step that is planned.
  private final LongArrayList path = new LongArrayList();
  private int foreseen;
  private long stop;
  private @Nullable Emulation emulation;
  private @Nullable Transfer atomic;

  BranchTrace(Stepping isa, Memory memory, long filter, int depth) {
    this.isa = isa;
    this.memory = memory;
    code = new RemoteCode(memory);
    this.filter = filter;
    sources = new long[depth];
    targets = new long[depth];
    kinds = new Kind[depth];
    instructionsLeft = INSTRUCTIONS_PER_BRANCH * Math.max(depth, LEAST_ALLOWANCE);
  }

  /** Plans the step from where the thread stands. False if the trace ends here. */
  boolean plan(ByteBuffer registers) {
    if (count == sources.length
        || instructionsLeft <= 0
        || steps >= STEPS_PER_BRANCH * Math.max(sources.length, LEAST_ALLOWANCE)) {
      return false;
    }
    long pc = isa.pc(registers);
    begin(pc);
    Transfer here = decode(pc);
    if (here.kind() == Kind.SYSTEM_CALL) {
      return false; // a thread that sleeps under ptrace could tell
    } else if (here.kind() == Kind.ATOMIC) {
      path.add(pc);
      stop = here.next();
      atomic = here;
      return true;
    }
    int lastKept = emulate(registers, instructionsLeft);
    instructionsLeft -= path.size();
    if (instructionsLeft <= 0) { // what follows the last entry is not worth the journey
      begin(pc);
      emulate(registers, lastKept);
    }
    return !path.isEmpty();
  }

  private void begin(long pc) {
    stop = pc;
    path.clear();
    foreseen = count;
    emulation = null;
    atomic = null;
  }

  /** Gives the number of instructions up to the last branch that is kept. */
  private int emulate(ByteBuffer registers, int limit) {
    Kind first = decode(stop).kind();
    boolean needsTarget = isCareful && (first == Kind.COMPUTED_JUMP || first == Kind.COMPUTED_CALL);
    SeenMemory seen =
        new SeenMemory(isCareful && !needsTarget ? stackAt(isa.sp(registers)) : memory);
    Emulator played = isa.emulator(registers, seen);
    ByteBuffer start = ByteBuffer.allocate(registers.limit()).order(registers.order());
    emulation = new Emulation(played, start.put(0, registers, 0, registers.limit()), seen);
    int lastKept = 0;
    while (foreseen < sources.length && path.size() < (needsTarget ? Math.min(1, limit) : limit)) {
      Transfer next = fetch(played, stop);
      long to = next.kind() != Kind.OPAQUE ? played.play(code.at(stop), next) : Emulator.UNKNOWN;
      if (to == Emulator.UNKNOWN) {
        break;
      }
      path.add(stop);
      stop = to;
      boolean goesOn =
          next.kind() == Kind.NONE || (next.kind() == Kind.CONDITIONAL && to == next.next());
      if (!goesOn && foresee(next.from(), to, next.kind())) {
        lastKept = path.size();
        if (to <= next.from() && (next.kind() == Kind.CONDITIONAL || next.kind() == Kind.JUMP)) {
          loops.pass(to, foreseen, played);
        }
      }
    }
    dataReads += seen.reads();
    return lastKept;
  }

  /** The memory that other threads seldom write to. The emulator takes the rest for unknown. */
  private Memory stackAt(long sp) {
    return (address, size) ->
        Math.abs(address - sp) < OWN_STACK ? memory.read(address, size) : ByteBuffer.allocate(0);
  }

  private Transfer decode(long address) {
    try {
      return isa.decode(code.at(address), address);
    } catch (Malformed unreadable) {
      return new Transfer(Kind.OPAQUE, address, address, address);
    }
  }

  private Transfer fetch(Emulator played, long address) {
    try {
      return played.fetch(code.at(address), address);
    } catch (Malformed unreadable) {
      return new Transfer(Kind.OPAQUE, address, address, address);
    }
  }

  private boolean foresee(long from, long to, Kind kind) {
    boolean isKept = BranchFilter.keeps(filter, kind);
    if (isKept) {
      sources[foreseen] = from;
      targets[foreseen] = to;
      kinds[foreseen++] = kind;
    }
    return isKept;
  }

  /** Where the planned step ends. */
  long stop() {
    return stop;
  }

  /** How often the thread will come to that place, the last time included. */
  int visits() {
    int visits = 1;
    // A thread that a breakpoint has stopped passes over that instruction unseen.
    for (int i = isAtBreakpoint ? 1 : 0; i < path.size(); i++) {
      visits += path.get(i) == stop ? 1 : 0;
    }
    return visits;
  }

  /** Where the step may end instead, or {@link #NOWHERE}. */
  long otherStop() {
    return atomic == null ? NOWHERE : atomic.target();
  }

  /** Completes the planned step. False if the thread has gone another way. */
  boolean arrive(ByteBuffer registers) {
    steps++;
    long pc = isa.pc(registers);
    isAtBreakpoint = pc == stop || pc == otherStop();
    if (atomic != null && pc == atomic.target()) {
      foresee(atomic.from(), pc, Kind.CONDITIONAL);
    } else if (pc != stop || (emulation != null && !explains(emulation, registers))) {
      return false;
    }
    commit();
    return true;
  }

  /**
   * A register may differ only because another thread has changed a word, such as a shared counter,
   * on which no decision depends. So the step is played again without the words that have changed,
   * and must take the same path.
   */
  private boolean explains(Emulation first, ByteBuffer arrival) {
    if (first.played.agreesWith(arrival)) {
      return true;
    }
    Emulator again = isa.emulator(first.registers, first.memory);
    first.memory.forEachSurprise(first.played, again::distrust);
    for (int i = 0; i < path.size(); i++) {
      long from = path.get(i);
      Transfer instruction = fetch(again, from);
      if (again.play(code.at(from), instruction)
          != (i + 1 < path.size() ? path.get(i + 1) : stop)) {
        return false;
      }
    }
    return again.agreesWith(arrival);
  }

  /** Whether the planned step would be the last. */
  boolean foreseesAll() {
    return foreseen == sources.length;
  }

  /** Ends the trace with the planned step, which the thread is not to be held for. */
  void accept() {
    isAhead = true;
    commit();
  }

  /** Whether it ends at {@link #stop}, which the thread has yet to reach. */
  boolean isAhead() {
    return isAhead;
  }

  private void commit() {
    count = foreseen;
    instructions += path.size();
  }

  /**
   * Begins anew, with a stop at every decision that depends on memory outside the stack, since
   * another thread may be changing that. False if it has done so already.
   */
  boolean retrace() {
    boolean wasCareful = isCareful;
    isCareful = true;
    count = 0;
    instructions = 0;
    dataReads = 0;
    code = new RemoteCode(memory);
    loops = new Loops();
    return !wasCareful;
  }

  /** Does from the start as after {@link #retrace}. */
  void beginWithCare() {
    isCareful = true;
  }

  /** The thread will pass its first instruction without tripping a breakpoint there. */
  void beginUnseen() {
    isAtBreakpoint = true;
  }

  boolean wasRetraced() {
    return isCareful;
  }

  boolean isEmpty() {
    return count == 0;
  }

  /** The entries in a nanosecond, if the code runs as such code usually does. */
  double usualRate() {
    double waiting = isScattered() ? NANOS_PER_SCATTERED_READ * dataReads : 0;
    return count / (NANOS_PER_INSTRUCTION * Math.max(1, instructions) + waiting);
  }

  /** The loop that it has spent most of its entries in, if any. */
  Loops.@Nullable Loop loop() {
    return loops.spanning(count / 2);
  }

  /** Whether it is in a loop that reads from a new place every few instructions. */
  boolean isScattered() {
    return steps <= 1
        && dataReads >= SCATTERED_READS
        && dataReads * SCATTERED_READS >= instructions
        && loop() != null;
  }

  int steps() {
    return steps;
  }

  /** The entries of a sample's branch stack, which has the newest first. */
  byte[] entries() {
    ByteBuffer out =
        ByteBuffer.allocate(SampleRecord.BRANCH_SIZE * count).order(ByteOrder.nativeOrder());
    for (int i = count - 1; i >= 0; i--) {
      out.putLong(sources[i]).putLong(targets[i]).putLong(BranchFilter.flags(filter, kinds[i]));
    }
    return out.array();
  }
}
