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
  PERIOD(Kind.COUNT, "Period");

  /** Columns of threads and code tell the rows apart; shares and counts are added up in them. */
  enum Kind {
    THREAD,
    CODE,
    SHARE,
    COUNT
  }

  private static final String PERF_ONLY =
      " overhead_guest_sys overhead_guest_us latency latency_children parallelism parent socket"
          + " local_weight weight weight1 weight2 weight3 transaction trace dso_size cgroup"
          + " cgroup_id ipc_null time code_page_size local_ins_lat ins_lat local_p_stage_cyc"
          + " p_stage_cyc retire_lat local_retire_lat addr simd type typeoff typecln dso_from"
          + " dso_to symbol_from symbol_to mispredict abort in_tx cycles srcline_from srcline_to"
          + " ipc_lbr addr_from addr_to symbol_daddr dso_daddr locked tlb mem snoop dcacheline"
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
    for (Column column : values()) {
      if (column.label().startsWith(word)) {
        return column;
      }
      labels.add(column.label());
    }
    String fault =
        PERF_ONLY.contains(" " + word + " ")
            ? "perf's key '" + word + "' is not supported"
            : "unknown key '" + word + "'";
    throw new Failure(option + ": " + fault + "; the keys are\n" + String.join(" ", labels));
  }
}
