package dev.unspool.view.report;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.analysis.BranchLog;
import dev.unspool.base.PairIndex;
import dev.unspool.perfdata.BranchFlag;
import dev.unspool.view.report.Report.Flag;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A row for the branches that read alike in a table's columns. Each weighs one. */
final class BranchRows implements RowSource {
  private static final int HIDDEN = -1;
  private static final int UNSEEN = -2;

  private final BranchLog log;
  private final Rows rows;
  private final ReportSites sites;
  private final Spelling spelling;
  private final List<SortKey> columns = new ArrayList<>();
  private final boolean hidesUnresolved;
  private final PairIndex tuples = new PairIndex();
  private final int[] keys;

  /** For each row, one of its branches. */
  private final IntArrayList examples = new IntArrayList();

  BranchRows(Plan plan, Rows rows, BranchLog log) {
    this.log = log;
    this.rows = rows;
    sites = plan.sites;
    spelling = plan.spelling;
    for (Column column : plan.order) {
      if (column.kind == SortKey.Kind.BRANCH) {
        columns.add(column.key);
      }
    }
    hidesUnresolved = plan.options.has(Flag.HIDE_UNRESOLVED);
    keys = new int[log.branchCount()];
    Arrays.fill(keys, UNSEEN);
  }

  /** As in perf, the columns of code describe a branch's target. */
  @Override
  public void add(int entry, int group, MetricWeights into) {
    for (int at = log.firstSample(entry); at != BranchLog.NONE; at = log.nextSample(at)) {
      for (int i = 0, length = log.length(at); i < length; i++) {
        addBranch(log.branch(at, i), group, into);
      }
    }
  }

  private void addBranch(int branch, int group, MetricWeights into) {
    int key = of(branch);
    int target = sites.sampled(log.to(branch));
    if (key != HIDDEN && target != ReportSites.NONE) {
      int row = rows.of(group, target, key);
      into.addToTotals(target, row, 1, 1);
      if (row == examples.size()) {
        examples.add(branch);
      }
      if (row != Rows.NONE) {
        into.tree.count(group, row);
      }
    }
  }

  @Override
  public CallGraphNode graph(int row) {
    return CallGraphNode.root();
  }

  @Override
  public String cell(SortKey sortKey, int row) {
    return sortKey.kind == SortKey.Kind.BRANCH
        ? spell(sortKey, examples.get(row))
        : spelling.cell(sortKey, rows.site(row));
  }

  @Override
  public ReportSite site(SortKey sortKey, int row) {
    return sortKey.kind == SortKey.Kind.BRANCH ? end(sortKey, examples.get(row)) : rows.site(row);
  }

  private int of(int branch) {
    if (keys[branch] == UNSEEN) {
      boolean isHidden =
          hidesUnresolved && !(sites.isNamed(log.from(branch)) && sites.isNamed(log.to(branch)));
      keys[branch] = isHidden ? HIDDEN : keyOf(branch);
    }
    return keys[branch];
  }

  private int keyOf(int branch) {
    int key = tuples.intern(-1, 0); // the empty tuple
    for (SortKey sortKey : columns) {
      int part =
          sortKey.isSymbol()
              ? sites.function(end(sortKey, branch))
              : sites.text(spell(sortKey, branch));
      key = tuples.intern(key, part);
    }
    return key;
  }

  /** The end of a branch that a column describes. */
  private ReportSite end(SortKey sortKey, int branch) {
    return switch (sortKey) {
      case DSO_TO, SYMBOL_TO, SRCLINE_TO, ADDR_TO -> sites.at(log.to(branch));
      default -> sites.at(log.from(branch));
    };
  }

  private String spell(SortKey sortKey, int branch) {
    int cycles = log.flag(branch, BranchFlag.CYCLES);
    return switch (sortKey) {
      case DSO_FROM, DSO_TO -> spelling.cell(SortKey.DSO, end(sortKey, branch));
      case SYMBOL_FROM, SYMBOL_TO -> spelling.cell(SortKey.SYMBOL, end(sortKey, branch));
      case SRCLINE_FROM, SRCLINE_TO -> spelling.cell(SortKey.SRCLINE, end(sortKey, branch));
      case ADDR_FROM, ADDR_TO -> address(end(sortKey, branch));
      case MISPREDICT ->
          has(branch, BranchFlag.PREDICTED)
              ? "N"
              : has(branch, BranchFlag.MISPREDICTED) ? "Y" : "N/A";
      case IN_TX -> has(branch, BranchFlag.IN_TRANSACTION) ? "T" : ".";
      case ABORT -> has(branch, BranchFlag.ABORT) ? "A" : ".";
      case CYCLES -> cycles == 0 ? "-" : Integer.toString(cycles);
      default -> throw new IllegalArgumentException(sortKey + " does not describe a branch");
    };
  }

  private String address(ReportSite site) {
    boolean isEntry = site.symbol() != null && site.symbol().start() == site.address();
    return spelling.cell(isEntry ? SortKey.SYMBOL : SortKey.SYMOFF, site);
  }

  private boolean has(int branch, BranchFlag flag) {
    return log.flag(branch, flag) != 0;
  }
}
