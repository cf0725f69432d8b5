package dev.unspool.view.report;

import dev.unspool.base.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What a table can show and be sorted by. An abbreviation means the first column that it fits. */
public enum Column {
  PID(Kind.THREAD, "    Pid:Command"),
  COMM(Kind.THREAD, "Command"),
  DSO(Kind.CODE, "Shared Object"),
  SYMBOL(Kind.CODE, "Symbol"),
  CPU(Kind.THREAD, "CPU"),
  SRCLINE(Kind.CODE, "Source:Line"),
  SRCFILE(Kind.CODE, "Source File"),
  SYMBOL_SIZE(Kind.CODE, "Symbol size"),
  SYMOFF(Kind.CODE, "Symbol Offset"),
  TGID(Kind.THREAD, "   Tgid:Command"),
  TID(Kind.THREAD, "    Tid:Command"),
  HOST(Kind.THREAD, "Host"),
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
  ADDR_TO(Kind.BRANCH, "Target Address");

  /** Threads, code and branches tell the rows apart; shares and counts are added up in them. */
  enum Kind {
    THREAD,
    CODE,
    BRANCH,
    SHARE,
    COUNT
  }

  private static final String PERF_ONLY =
      " overhead_guest_sys overhead_guest_us latency latency_children parallelism parent socket"
          + " local_weight weight weight1 weight2 weight3 transaction trace dso_size cgroup"
          + " cgroup_id ipc_null time code_page_size local_ins_lat ins_lat local_p_stage_cyc"
          + " p_stage_cyc retire_lat local_retire_lat addr simd type typeoff typecln"
          + " ipc_lbr symbol_daddr dso_daddr locked tlb mem snoop dcacheline"
          + " symbol_iaddr phys_daddr data_page_size blocked ";

  final Kind kind;
  final String heading;

  Column(Kind kind, String heading) {
    this.kind = kind;
    this.heading = heading;
  }

  boolean isWeight() {
    return kind == Kind.SHARE || kind == Kind.COUNT;
  }

  /** Whether its names may be shortened to fit a screen. */
  boolean isSymbol() {
    return this == SYMBOL || this == SYMBOL_FROM || this == SYMBOL_TO;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The columns in a list such as {@code comm,dso}. {@code option} is for messages. */
  static List<Column> parse(String option, String list) {
    List<Column> columns = new ArrayList<>();
    for (String word : list.replace(' ', ',').split(",", -1)) {
      if (!word.isEmpty()) {
        columns.add(named(option, word.toLowerCase(Locale.ROOT)));
      }
    }
    if (columns.isEmpty()) {
      throw new Failure(option + " names no key");
    }
    return columns;
  }

  private static Column named(String option, String word) {
    List<String> labels = new ArrayList<>();
    boolean isPerfs = PERF_ONLY.contains(" " + word + " ");
    for (Column column : values()) {
      if (column.label().startsWith(word) && !isPerfs) {
        return column;
      }
      labels.add(column.label());
    }
    String fault =
        isPerfs ? "perf's key '" + word + "' is not supported" : "unknown key '" + word + "'";
    throw new Failure(option + ": " + fault + "; the keys are\n" + String.join(" ", labels));
  }
}
