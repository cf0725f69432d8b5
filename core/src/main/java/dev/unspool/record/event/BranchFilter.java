package dev.unspool.record.event;

import dev.unspool.base.Failure;
import dev.unspool.isa.Transfer.Kind;
import java.util.List;
import java.util.Locale;

/** The bits of {@code branch_sample_type}, as {@code -j} and {@code branch_type} name them. */
public final class BranchFilter {
  /** Each at the index of its bit. */
  private static final List<String> NAMES =
      List.of(
          ("u k hv any any_call any_ret ind_call abort_tx in_tx no_tx cond stack ind_jmp call"
                  + " no_flags no_cycles save_type hw_index priv counter")
              .split(" ", -1));

  public static final long ANY = bits("any");
  static final long HARDWARE_INDEX = bits("hw_index");

  /** The processor keeps a stack of the calls that have not returned. */
  static final long CALL_STACK = bits("u,stack,no_flags,no_cycles,hw_index");

  private static final long LEVELS = bits("u,k,hv");
  private static final long KINDS = bits("any,any_call,any_ret,ind_call,cond,ind_jmp,call");
  private static final long ONLY_IN_HARDWARE = bits("k,hv,abort_tx,in_tx,stack,hw_index,counter");
  private static final long CALLS = bits("any_call,call");
  private static final long COMPUTED_CALLS = bits("any_call,ind_call");
  private static final long RETURNS = bits("any_ret");
  private static final long CONDITIONS = bits("cond");
  private static final long COMPUTED_JUMPS = bits("ind_jmp");
  private static final long SAVE_TYPE = bits("save_type");
  private static final long SAVE_PRIVILEGE = bits("priv");

  /** Each at the index of its {@code PERF_BR_} number, less one. */
  private static final List<Kind> TYPES =
      List.of(
          Kind.CONDITIONAL,
          Kind.JUMP,
          Kind.COMPUTED_JUMP,
          Kind.CALL,
          Kind.COMPUTED_CALL,
          Kind.RETURN);

  private static final int TYPE_AT = 20;
  private static final long IN_USER_CODE = 1L << 30;

  private BranchFilter() {}

  /** Filters stand between commas, or are joined by {@code +}. "no" gives 0. */
  public static long parse(String filters) {
    return filters.equals("no") ? 0 : bits(filters.replace('+', ','));
  }

  /** As with perf, levels alone stand for "any", at the levels of the event. */
  static long completed(long filter) {
    return filter != 0 && (filter & ~LEVELS) == 0 ? ANY : filter;
  }

  private static long bits(String names) {
    long bits = 0;
    for (String name : names.split(",", -1)) {
      int bit = NAMES.indexOf(name.toLowerCase(Locale.ROOT));
      if (bit < 0) {
        throw new Failure(
            "unknown branch filter '" + name + "'; there are " + String.join(" ", NAMES));
      }
      bits |= 1L << bit;
    }
    return bits;
  }

  static void requireSteppable(long filter) {
    if ((filter & ONLY_IN_HARDWARE) != 0) {
      throw new Failure(
          "--software-branches cannot give the branch filter '"
              + NAMES.get(Long.numberOfTrailingZeros(filter & ONLY_IN_HARDWARE))
              + "', which needs the hardware");
    } else if ((completed(filter) & KINDS) == 0) {
      throw new Failure("the branch filter names no kind of branch; add one, such as any");
    }
  }

  /** Whether the records are a stack of calls, and no history. */
  public static boolean keepsCalls(long filter) {
    return (filter & bits("stack")) != 0;
  }

  /** Whether a taken branch of this kind is recorded. */
  public static boolean keeps(long filter, Kind kind) {
    long wanting =
        switch (kind) {
          case CALL -> CALLS;
          case COMPUTED_CALL -> COMPUTED_CALLS;
          case RETURN -> RETURNS;
          case CONDITIONAL -> CONDITIONS;
          case COMPUTED_JUMP -> COMPUTED_JUMPS;
          default -> 0;
        };
    return (filter & (ANY | wanting)) != 0;
  }

  /** The flags of an entry that stepping has found. It knows nothing of prediction or cycles. */
  public static long flags(long filter, Kind kind) {
    return ((filter & SAVE_TYPE) == 0 ? 0 : (TYPES.indexOf(kind) + 1L) << TYPE_AT)
        | ((filter & SAVE_PRIVILEGE) == 0 ? 0 : IN_USER_CODE);
  }
}
