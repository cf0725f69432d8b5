package dev.unspool.unwind.flow;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.base.Malformed;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.Decoder;
import dev.unspool.isa.Effect;
import dev.unspool.isa.Instruction;
import dev.unspool.isa.Instruction.Flow;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers questions about the code of one binary, by virtual address. Threads may share it. */
public final class Analyser {
  private static final int MAX_INSTRUCTIONS = 4000;
  private static final int MAX_EPILOGUE = 24;
  private static final int MAX_PROLOGUE = 24;
  private static final int MAX_START_ROUTINE = 64;
  private static final int MAX_THREAD_END = 6;

  private final Architecture architecture;
  private final Decoder decoder;
  private final LongObjectHashMap<Reach> reaches = new LongObjectHashMap<>();

  public Analyser(Architecture architecture, Decoder decoder) {
    this.architecture = architecture;
    this.decoder = decoder;
  }

  /** The ways out of the function, the most certain first. */
  public List<Exit> exits(long address, boolean isReturn) {
    List<Exit> exits = new ArrayList<>();
    long[] readings = isReturn ? new long[] {address} : decoder.readings(address);
    for (long reading : readings) {
      ExitSearch search = new ExitSearch(architecture, decoder, MAX_INSTRUCTIONS, true);
      for (Exit exit : search.from(reading, isReturn)) {
        exits.add(readings.length == 1 ? exit : new Exit(exit.row(), Exit.Certainty.POSSIBLE));
      }
    }
    return exits;
  }

  /** The row of a sampled instruction that is only a few others, and no call, before a return. */
  public @Nullable Row epilogueAt(long pc) {
    ExitSearch search = new ExitSearch(architecture, decoder, MAX_EPILOGUE, false);
    List<Exit> exits = search.from(decoder.readings(pc)[0], false);
    return !exits.isEmpty() && exits.getFirst().certainty() == Exit.Certainty.SURE
        ? exits.getFirst().row()
        : null;
  }

  /** The row at an address, supposing that it belongs to the function that starts at another. */
  public @Nullable Row rowWithin(long entry, long address) {
    return new EntrySearch(architecture, decoder, MAX_INSTRUCTIONS, entry)
        .rowAt(address & ~architecture.modeBit());
  }

  public synchronized Reach reachOf(long entry) {
    Reach reach = reaches.get(entry);
    if (reach == null) {
      reach = new EntrySearch(architecture, decoder, MAX_INSTRUCTIONS, entry).reach();
      reaches.put(entry, reach);
    }
    return reach;
  }

  /** Whether the function has yet to point the frame pointer at its own frame. */
  public boolean isBeforeFrameRecord(long pc) {
    for (Instruction instruction : straightFrom(pc, MAX_PROLOGUE)) {
      if (instruction.isCall()) {
        return false;
      }
      for (Effect effect : instruction.effects()) {
        if (effect.register() == architecture.fp() && effect.kind() != Effect.Kind.STORE) {
          return effect.kind() == Effect.Kind.ADD && effect.base() == architecture.sp();
        }
      }
    }
    return false;
  }

  /**
   * Where the routine at an ELF entry point ends, which is at the entry itself if that is an
   * ordinary function: some linkers give a library the start of its text for an entry point.
   */
  public long endOfStartRoutine(long entry) {
    long end = entry;
    long callee = 0;
    int calls = 0;
    int callsInARow = 0;
    for (Instruction instruction : straightFrom(entry, MAX_START_ROUTINE)) {
      // musl's goes on into the function that it calls, and glibc's on Arm into what follows abort.
      if (end == callee || (callsInARow == 2 && architecture.hasLr())) {
        break;
      }
      if (instruction.flow() == Flow.RETURN) {
        return entry;
      }
      callee = instruction.flow() == Flow.CALL ? instruction.target() : callee;
      callsInARow = instruction.isCall() ? callsInARow + 1 : 0;
      calls += instruction.isCall() ? 1 : 0;
      end = instruction.next();
    }
    return calls > 0 ? end : entry;
  }

  /** Whether a computed call returns here only for the thread to end, as in {@code clone}. */
  public boolean endsThread(long returnAddress) {
    Path path = new Path(architecture, returnAddress);
    for (Instruction instruction : straightFrom(returnAddress, MAX_THREAD_END)) {
      if (instruction.flow() == Flow.SYSTEM_CALL) {
        Instruction call = decoder.callBefore(returnAddress);
        return path.get(decoder.systemCallRegister()).is(Value.constant(decoder.exitCall()))
            && call != null
            && call.flow() == Flow.COMPUTED_CALL;
      }
      path.apply(instruction);
    }
    return false;
  }

  /** The instructions as they lie, up to and with the first that control cannot pass. */
  private List<Instruction> straightFrom(long start, int limit) {
    List<Instruction> run = new ArrayList<>();
    try {
      for (long address = start; run.size() < limit; ) {
        Instruction instruction = decoder.decode(address);
        run.add(instruction);
        address = instruction.next();
        Flow flow = instruction.flow();
        if (flow != Flow.NEXT
            && flow != Flow.SYSTEM_CALL
            && !instruction.isCall()
            && !instruction.isConditional()) {
          break;
        }
      }
    } catch (Malformed endOfCode) {
      // The run ends with the code.
    }
    return run;
  }
}
