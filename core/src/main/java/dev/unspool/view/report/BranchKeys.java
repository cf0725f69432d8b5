package dev.unspool.view.report;

import dev.unspool.base.PairIndex;
import dev.unspool.perfdata.BranchFlag;
import dev.unspool.profile.BranchLog;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Spells branches, and gives those that read alike in a table's columns the same key. */
final class BranchKeys {
  static final int HIDDEN = -1;

  private static final int UNSEEN = -2;

  private final BranchLog log;
  private final ReportSites sites;
  private final Spelling spelling;
  private final List<Column> columns = new ArrayList<>();
  private final boolean hidesUnresolved;
  private final PairIndex tuples = new PairIndex();
  private final int[] keys;

  BranchKeys(
      BranchLog log, ReportSites sites, Spelling spelling, List<Column> all, RowFilter filter) {
    this.log = log;
    this.sites = sites;
    this.spelling = spelling;
    for (Column column : all) {
      if (column.kind == Column.Kind.BRANCH) {
        columns.add(column);
      }
    }
    hidesUnresolved = filter.hidesUnresolved();
    keys = new int[log.branchCount()];
    Arrays.fill(keys, UNSEEN);
  }

  int of(int branch) {
    if (keys[branch] == UNSEEN) {
      boolean isHidden =
          hidesUnresolved && !(sites.isNamed(log.from(branch)) && sites.isNamed(log.to(branch)));
      keys[branch] = isHidden ? HIDDEN : keyOf(branch);
    }
    return keys[branch];
  }

  private int keyOf(int branch) {
    int key = tuples.intern(-1, 0); // the empty tuple
    for (Column column : columns) {
      int part =
          column.isSymbol()
              ? sites.function(end(column, branch))
              : sites.text(cell(column, branch));
      key = tuples.intern(key, part);
    }
    return key;
  }

  /** The end of a branch that a column describes. */
  ReportSite end(Column column, int branch) {
    return switch (column) {
      case DSO_TO, SYMBOL_TO, SRCLINE_TO, ADDR_TO -> sites.at(log.to(branch));
      default -> sites.at(log.from(branch));
    };
  }

  String cell(Column column, int branch) {
    int cycles = log.flag(branch, BranchFlag.CYCLES);
    return switch (column) {
      case DSO_FROM, DSO_TO -> spelling.cell(Column.DSO, end(column, branch));
      case SYMBOL_FROM, SYMBOL_TO -> spelling.cell(Column.SYMBOL, end(column, branch));
      case SRCLINE_FROM, SRCLINE_TO -> spelling.cell(Column.SRCLINE, end(column, branch));
      case ADDR_FROM, ADDR_TO -> address(end(column, branch));
      case MISPREDICT ->
          has(branch, BranchFlag.PREDICTED)
              ? "N"
              : has(branch, BranchFlag.MISPREDICTED) ? "Y" : "N/A";
      case IN_TX -> has(branch, BranchFlag.IN_TRANSACTION) ? "T" : ".";
      case ABORT -> has(branch, BranchFlag.ABORT) ? "A" : ".";
      case CYCLES -> cycles == 0 ? "-" : Integer.toString(cycles);
      default -> throw new IllegalArgumentException(column + " does not describe a branch");
    };
  }

  private String address(ReportSite site) {
    boolean isEntry = site.symbol() != null && site.symbol().start() == site.address();
    return spelling.cell(isEntry ? Column.SYMBOL : Column.SYMOFF, site);
  }

  private boolean has(int branch, BranchFlag flag) {
    return log.flag(branch, flag) != 0;
  }
}
