package dev.unspool.unwind.flow;

import com.carrotsearch.hppc.LongHashSet;
import dev.unspool.base.Extent;
import dev.unspool.base.Malformed;
import dev.unspool.dwarf.frame.RegisterRule;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.Code;
import dev.unspool.isa.Decoder;
import dev.unspool.isa.Effect;
import dev.unspool.isa.Instruction;
import dev.unspool.isa.Instruction.Flow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers questions about the code of one binary, by virtual address. Threads may share it. */
public final class Analyser {
  /** The instructions that are read on the way to an exit. */
  static final int MAX_INSTRUCTIONS = 100_000;

  /** Those of them that lie past a call or a switch. */
  static final int MAX_DOUBTFUL = 10_000;

  private static final int MAX_EPILOGUE = 24;
  private static final int MAX_BYTES_AFTER_POP = 12;
  private static final int MAX_PROLOGUE = 24;
  private static final int MAX_THREAD_END = 6;

  /** How many calls deep a function is followed to learn that it does not return. */
  private static final int MAX_CALL_DEPTH = 3;

  private static final Set<String> IMPORTS_THAT_DO_NOT_RETURN =
      Set.of(
          ("abort exit _exit _Exit quick_exit pthread_exit longjmp _longjmp siglongjmp __longjmp_chk"
                  + " __assert_fail __stack_chk_fail __libc_start_main err errx __cxa_throw"
                  + " __cxa_rethrow _Unwind_Resume _ZSt9terminatev")
              .split(" ", -1));

  final Architecture architecture;
  final Decoder decoder;
  final Landmarks landmarks;
  final Routes routes = new Routes();

  // Two threads may work out one entry, and get the same.
  private final Map<Long, Reach> reaches = new ConcurrentHashMap<>();
  private final Map<Long, StackUse> stackUses = new ConcurrentHashMap<>();
  private final Map<Long, Integer> untouched = new ConcurrentHashMap<>();
  private final Map<Long, Integer> pops = new ConcurrentHashMap<>();
  private final Map<Long, Boolean> returners = new ConcurrentHashMap<>();

  public Analyser(Architecture architecture, Code code, Landmarks landmarks) {
    this.architecture = architecture;
    this.decoder = architecture.decoder(code);
    this.landmarks = landmarks;
  }

  public Decoder decoder() {
    return decoder;
  }

  /**
   * The address by which a frame is looked up. A call may be the last instruction of its function,
   * so for a return address that is the call's last byte.
   */
  public static long within(Architecture architecture, long address, boolean isReturn) {
    return (address & ~architecture.modeBit()) - (isReturn ? 1 : 0);
  }

  /** The ways out of the function, the most certain first. */
  public List<Exit> exits(long address, boolean isReturn) {
    List<Exit> exits = new ArrayList<>();
    long[] readings = isReturn ? new long[] {address} : decoder.readings(address);
    for (long reading : readings) {
      for (Exit exit : new ExitSearch(this, MAX_INSTRUCTIONS).from(reading, isReturn)) {
        boolean isGuess = readings.length > 1 && exit.kind() == Exit.Kind.SURE;
        exits.add(isGuess ? new Exit(exit.row(), Exit.Kind.RETURN) : exit);
      }
    }
    return exits;
  }

  /** The row of a sampled instruction that is only a few others, and no call, before a return. */
  public @Nullable Row epilogueAt(long pc) {
    return sureRow(new NearExitSearch(this, MAX_EPILOGUE, _ -> null), decoder.readings(pc)[0]);
  }

  /** The row of a sampled instruction by the next return, or by the row at the next call. */
  public @Nullable Row rowByNextCall(long reading, LongFunction<@Nullable Row> rowsAtCalls) {
    return sureRow(new NearExitSearch(this, MAX_DOUBTFUL, rowsAtCalls), reading);
  }

  /** A jump counts as a tail call if the frame is taken down on the way, or just was. */
  private @Nullable Row sureRow(ExitSearch search, long address) {
    for (Exit exit : search.from(address, false)) {
      RegisterRule cfa = exit.row().cfa();
      boolean isSure =
          switch (exit.kind()) {
            case SURE, RETURN -> true;
            case JUMP_BACK -> false;
            case TAIL_CALL ->
                architecture.hasLr()
                    && (!cfa.countsFrom(architecture.sp())
                        || cfa.offset() > 0
                        || followsPop(address));
          };
      if (isSure) {
        return exit.row();
      }
    }
    return null;
  }

  /**
   * Whether one of the few instructions that run straight into this one raises the stack pointer.
   */
  private boolean followsPop(long address) {
    for (int back = 2; back <= MAX_BYTES_AFTER_POP; back += 2) {
      Path path = new Path(architecture, address - back);
      Value before = path.sp();
      for (Instruction instruction : straightFrom(address - back, back / 2)) {
        if (instruction.flow() != Flow.NEXT || instruction.isConditional()) {
          break;
        }
        path.apply(instruction);
        if (instruction.next() == address
            && path.sp().root() == before.root()
            && path.sp().offset() > 0) {
          return true;
        }
      }
    }
    return false;
  }

  /** The row at an address, supposing that it belongs to the function that starts at another. */
  public @Nullable Row rowWithin(long entry, long address, boolean isReturn) {
    return new EntrySearch(this, entry).rowAt(within(architecture, address, isReturn));
  }

  /** Whether the function that starts at {@code entry} has moved the stack pointer by then. */
  public boolean hasMovedSp(long entry, long within) {
    return stackUseOf(entry).hasMovedAt(within);
  }

  /** Whether it has loaded another one, as in a switch of contexts. */
  public boolean hasLoadedSp(long entry, long within) {
    return stackUseOf(entry).isLoadedAt(within);
  }

  /** How far the stack pointer then lies below the CFA, or 0 if that varies or is unknown. */
  public long frameSize(long entry, long within) {
    long depth = stackUseOf(entry).depthAt(within);
    return depth == 0 ? 0 : depth + architecture.pushedByCall();
  }

  public Reach reachOf(long entry) {
    return remembered(reaches, entry, () -> new EntrySearch(this, entry).reach());
  }

  StackUse stackUseOf(long entry) {
    return remembered(stackUses, entry, () -> new StackUse(this, entry));
  }

  /** False if no way leads from an address out of its function. */
  public boolean mayReturnFrom(long address) {
    return new ReturnSearch(this, 0).mayReturnFrom(address);
  }

  boolean mayReturn(Instruction call, int depth) {
    String imported = landmarks.importOf(call);
    if (imported != null) {
      return !IMPORTS_THAT_DO_NOT_RETURN.contains(imported);
    }
    return call.flow() != Flow.CALL
        || depth == MAX_CALL_DEPTH
        || !landmarks.isCompiled()
        || remembered(
            returners,
            call.target() * MAX_CALL_DEPTH + depth,
            () -> new ReturnSearch(this, depth).mayReturnFrom(call.target()));
  }

  /** A bit for each register that has its value again after a call. */
  int preservedBy(@Nullable Instruction call) {
    if (call == null
        || call.flow() != Flow.CALL
        || architecture.hasLr()
        || !landmarks.isCompiled()) {
      return decoder.calleeSaved();
    }
    return decoder.calleeSaved()
        | remembered(
            untouched, call.target(), () -> new ClobberSearch(this).untouchedFrom(call.target()));
  }

  /** The bytes of arguments that a call pops, as far as its target tells. */
  int poppedBy(@Nullable Instruction call) {
    return call != null && call.flow() == Flow.CALL && decoder.calleesMayPop()
        ? remembered(pops, call.target(), () -> new PopSearch(this).poppedFrom(call.target()))
        : 0;
  }

  /** Not {@code computeIfAbsent}: the searches ask one another. */
  private static <T> T remembered(Map<Long, T> known, long key, Supplier<T> search) {
    T value = known.get(key);
    if (value == null) {
      value = search.get();
      known.put(key, value);
    }
    return value;
  }

  public boolean startsFunction(long address) {
    Extent function = landmarks.functionAt(address & ~architecture.modeBit());
    return function != null && function.start() == (address & ~architecture.modeBit());
  }

  /** For a path that is at a system call. */
  boolean exitsThread(Path path) {
    return path.get(decoder.systemCallRegister()).is(Value.constant(decoder.exitCall()));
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

  /** The instructions of the routine at an ELF entry point, and the last bytes of its calls. */
  public LongHashSet startRoutine(long entry) {
    return new StartSearch(this).from(entry);
  }

  /** Whether a computed call returns here only for the thread to end, as in {@code clone}. */
  public boolean endsThread(long returnAddress) {
    Instruction call = decoder.callBefore(returnAddress);
    Path path = new Path(architecture, returnAddress);
    for (Instruction instruction : straightFrom(returnAddress, MAX_THREAD_END)) {
      if (instruction.flow() == Flow.SYSTEM_CALL) {
        return exitsThread(path) && call != null && call.flow() == Flow.COMPUTED_CALL;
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
