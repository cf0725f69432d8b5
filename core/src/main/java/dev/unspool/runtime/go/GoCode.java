package dev.unspool.runtime.go;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongLongHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.base.Malformed;
import dev.unspool.base.PairIndex;
import dev.unspool.golang.GoFunction;
import dev.unspool.golang.GoTable;
import dev.unspool.isa.Code;
import dev.unspool.isa.Decoder;
import dev.unspool.isa.Instruction;
import dev.unspool.runtime.LoadedFile;
import dev.unspool.runtime.RuntimeKind;
import org.jspecify.annotations.Nullable;

/** What a Go program's table and code say of the addresses in one process. Threads may share it. */
final class GoCode {
  private static final int MAX_SITES = 1 << 18;
  private static final int CALL = 0xe8;
  private static final int CALL_LENGTH = 5;
  private static final int LONGEST_FUNCTION = 1 << 20;
  private static final int MOST_CLOSURES = 16;

  /** What a function does with its stack. */
  enum Role {
    PLAIN,
    /** A stack starts with it. */
    ROOT,
    /** It saves the goroutine's state, and goes on on the system stack. */
    SWITCH,
    /** The same, to give the goroutine a larger stack. It leaves no frame pointer behind. */
    GROW,
    /** It moves the stack pointer in some other way, as for a call of the vdso. */
    MOVE,
    /** It is called by C, and goes on on the goroutine's stack. */
    CALLBACK,
    /** What {@link #SWITCH} leaves as the goroutine's pc, to stand for itself. */
    STAND_IN,
    /** A signal handler makes it look as if the interrupted instruction had called it. */
    INJECTED,
    /** It takes the goroutine off the thread. */
    PREEMPT;

    static Role of(GoFunction function) {
      return switch (function.name()) {
        case "runtime.goexit", "runtime.mstart", "runtime.rt0_go", "runtime.mcall" -> ROOT;
        case "runtime.systemstack", "runtime.asmcgocall" -> function.writesSp() ? SWITCH : PLAIN;
        case "runtime.morestack" -> GROW;
        case "runtime.cgocallback" -> CALLBACK;
        case "runtime.systemstack_switch" -> STAND_IN;
        case "runtime.asyncPreempt", "runtime.sigpanic" -> INJECTED;
        case "runtime.gopreempt_m", "runtime.goschedImpl", "runtime.preemptPark" -> PREEMPT;
        default -> function.writesSp() ? MOVE : PLAIN;
      };
    }
  }

  /**
   * An instruction, or the call before a return address.
   *
   * @param frameSize without the return address. A frame has a frame record unless this is 0.
   * @param callee the target, if it is a direct call; else 0
   */
  record GoSite(long function, Role role, int frameSize, boolean followsCall, long callee) {}

  private final GoTable table;
  private final Code code;
  private final Decoder decoder;
  private final long bias;
  private final LongObjectHashMap<@Nullable GoSite> sites = new LongObjectHashMap<>();
  private final PairIndex searched = new PairIndex();
  private final LongArrayList calls = new LongArrayList();
  private final LongLongHashMap hosts = new LongLongHashMap();

  GoCode(GoTable table, LoadedFile file) {
    this.table = table;
    code = file.file().code();
    decoder = RuntimeKind.WALKED.decoder(code);
    bias = file.bias();
  }

  /** Null outside Go's code. */
  synchronized @Nullable GoSite at(long pc, boolean isReturn) {
    long key = pc << 1 | (isReturn ? 1 : 0);
    GoSite site = sites.get(key);
    if (site == null && !sites.containsKey(key)) {
      if (sites.size() == MAX_SITES) {
        sites.clear();
      }
      site = examine(pc - bias, isReturn);
      sites.put(key, site);
    }
    return site;
  }

  private @Nullable GoSite examine(long address, boolean isReturn) {
    long within = isReturn ? address - 1 : address;
    try {
      GoFunction function = table.functionAt(within);
      int size = function == null ? -1 : function.frameSize(within);
      if (function == null || size < 0) {
        return null;
      }
      Instruction call = isReturn ? decoder.callBefore(address) : null;
      long callee = call == null || call.target() == 0 ? 0 : call.target() + bias;
      return new GoSite(function.start() + bias, Role.of(function), size, call != null, callee);
    } catch (Malformed _) {
      return null;
    }
  }

  /**
   * The return address of the one call that a function makes to another. If it makes several, its
   * own start, which names it without claiming a line. If none, 0.
   */
  synchronized long callIn(long function, long callee) {
    int known = searched.intern((int) (callee - function), function);
    if (known == calls.size()) {
      calls.add(search(function - bias, callee - bias));
    }
    return calls.get(known);
  }

  /** The start of the function whose source holds a closure, which the linker puts nearby; or 0. */
  synchronized long hostOf(long closure) {
    if (!hosts.containsKey(closure)) {
      hosts.put(closure, searchHost(closure - bias));
    }
    return hosts.get(closure);
  }

  private long searchHost(long closure) {
    try {
      GoFunction function = table.functionAt(closure);
      int suffix = function == null ? -1 : function.name().lastIndexOf(".func");
      String host = function == null || suffix < 0 ? null : function.name().substring(0, suffix);
      for (int i = 0; function != null && host != null && i < MOST_CLOSURES; i++) {
        if (function.name().equals(host)) {
          return function.start() + bias;
        }
        function = table.functionAt(function.start() - 1);
      }
      return 0;
    } catch (Malformed _) {
      return 0;
    }
  }

  private long search(long start, long callee) {
    long found = 0;
    try {
      GoFunction function = table.functionAt(start);
      long end = function == null ? start : Math.min(function.end(), start + LONGEST_FUNCTION);
      for (long at = start; at + CALL_LENGTH <= end; at++) {
        if (code.u8(at) == CALL && at + CALL_LENGTH + code.s32(at + 1) == callee) {
          found = bias + (found == 0 ? at + CALL_LENGTH : start);
        }
      }
    } catch (Malformed _) {
      return 0;
    }
    return found;
  }
}
