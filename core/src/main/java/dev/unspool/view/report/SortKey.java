package dev.unspool.view.report;

import dev.unspool.base.Failure;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** What a table can show and be sorted by. An abbreviation means the first key that it fits. */
public enum SortKey {
  PID(Kind.LABEL, "    Pid:Command"),
  COMM(Kind.LABEL, "Command"),
  DSO(Kind.CODE, "Shared Object"),
  SYMBOL(Kind.CODE, "Symbol"),
  CPU(Kind.LABEL, "CPU"),
  SRCLINE(Kind.CODE, "Source:Line"),
  SRCFILE(Kind.CODE, "Source File"),
  SYMBOL_SIZE(Kind.CODE, "Symbol size"),
  SYMOFF(Kind.CODE, "Symbol Offset"),
  TGID(Kind.LABEL, "   Tgid:Command"),
  TID(Kind.LABEL, "    Tid:Command"),
  HOST(Kind.LABEL, "Host"),
  OVERHEAD(Kind.SHARE, "Overhead"),
  OVERHEAD_SYS(Kind.SHARE, "sys"),
  OVERHEAD_US(Kind.SHARE, "usr"),
  OVERHEAD_CHILDREN(Kind.SHARE, "Children"),
  SAMPLE(Kind.COUNT, "Samples"),
  PERIOD(Kind.COUNT, "Period"),
  DSO_FROM(Kind.BRANCH, "Source Shared Object"),
  DSO_TO(Kind.BRANCH, "Target Shared Object"),
  SYMBOL_FROM(Kind.BRANCH, "Source Symbol"),
  SYMBOL_TO(Kind.BRANCH, "Target Symbol"),
  MISPREDICT(Kind.BRANCH, "Branch Mispredicted"),
  IN_TX(Kind.BRANCH, "Branch in transaction"),
  ABORT(Kind.BRANCH, "Transaction abort"),
  CYCLES(Kind.BRANCH, "Basic Block Cycles"),
  SRCLINE_FROM(Kind.BRANCH, "From Source:Line"),
  SRCLINE_TO(Kind.BRANCH, "To Source:Line"),
  ADDR_FROM(Kind.BRANCH, "Source Address"),
  ADDR_TO(Kind.BRANCH, "Target Address"),
  TIME(Kind.LABEL, "Time"),
  TRACE(Kind.LABEL, "Trace output"),
  LATENCY(Kind.SHARE, "Latency"),
  LATENCY_CHILDREN(Kind.SHARE, "Latency"),
  PARALLELISM(Kind.LABEL, "Parallelism"),
  WAIT_STATE(Kind.LABEL, "State"),
  WAKER(Kind.LABEL, "Woken by"),
  WAKER_STACK(Kind.LABEL, "Woken in"),
  /** One field of a tracepoint, which the {@link Column} names. */
  FIELD(Kind.LABEL, "");

  /** Labels, such as threads, code and branches tell rows apart; shares and counts are added up. */
  enum Kind {
    LABEL,
    CODE,
    BRANCH,
    SHARE,
    COUNT
  }

  private static final String PERF_ONLY =
      " overhead_guest_sys overhead_guest_us parent socket"
          + " local_weight weight weight1 weight2 weight3 transaction dso_size cgroup"
          + " cgroup_id ipc_null code_page_size local_ins_lat ins_lat local_p_stage_cyc"
          + " p_stage_cyc retire_lat local_retire_lat addr simd type typeoff typecln"
          + " ipc_lbr symbol_daddr dso_daddr locked tlb mem snoop dcacheline"
          + " symbol_iaddr phys_daddr data_page_size blocked ";

  final Kind kind;
  final String heading;

  SortKey(Kind kind, String heading) {
    this.kind = kind;
    this.heading = heading;
  }

  boolean isWeight() {
    return kind == Kind.SHARE || kind == Kind.COUNT;
  }

  boolean isLatency() {
    return this == LATENCY || this == LATENCY_CHILDREN;
  }

  /** Whether its names may be shortened to fit a screen. */
  boolean isSymbol() {
    return this == SYMBOL || this == SYMBOL_FROM || this == SYMBOL_TO;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Null for a word that may yet be the name of a tracepoint's field. */
  static @Nullable SortKey named(String word) {
    for (SortKey key : values()) {
      if (key != FIELD && key.label().startsWith(word) && !isPerfsOnly(word)) {
        return key;
      }
    }
    return null;
  }

  private static boolean isPerfsOnly(String word) {
    return PERF_ONLY.contains(" " + word + " ");
  }

  /** For a word that is neither a key nor one of the {@code fields} that the input has. */
  static Failure unknown(String option, String word, List<String> fields) {
    StringJoiner keys = new StringJoiner(" ");
    for (SortKey key : EnumSet.complementOf(EnumSet.of(FIELD))) {
      keys.add(key.label());
    }
    String fault =
        isPerfsOnly(word)
            ? "perf's key '" + word + "' is not supported"
            : "unknown key '" + word + "'";
    String more =
        fields.isEmpty() ? "" : "\nand these fields of tracepoints: " + String.join(" ", fields);
    return new Failure(option + ": " + fault + "; the keys are\n" + keys + more);
  }
}
