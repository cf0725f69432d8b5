package dev.unspool.view.report;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.unspool.analysis.BranchLog;
import dev.unspool.base.Figures;
import dev.unspool.perfdata.BranchFlag;
import dev.unspool.view.report.History.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;

/** The rows of {@link LeafRows}, with graphs that grow from the histories of their samples. */
final class HistoryRows implements RowSource {
  /** A line of the graph, with the histories that have come to it in {@code depth} steps. */
  private record Tip(CallGraphNode branch, List<History> histories, int depth) {}

  private final BranchLog log;
  private final Plan plan;
  private final LeafRows leaves;
  private final MetricWeights first;

  /** For each row of the table, its rows of the profile. */
  private final IntObjectHashMap<IntArrayList> entries = new IntObjectHashMap<>();

  /** The graphs are those of {@code first}. */
  HistoryRows(Plan plan, Rows rows, MetricWeights first, BranchLog log) {
    this.log = log;
    this.plan = plan;
    this.first = first;
    leaves = new LeafRows(plan, rows, first);
  }

  @Override
  public void add(int entry, int group, MetricWeights into) {
    int row = leaves.addLeaf(entry, group, into);
    if (row != Rows.NONE && into == first) {
      if (!entries.containsKey(row)) {
        entries.put(row, new IntArrayList());
      }
      entries.get(row).add(entry);
    }
  }

  @Override
  public String cell(SortKey sortKey, int row) {
    return leaves.cell(sortKey, row);
  }

  @Override
  public ReportSite site(SortKey sortKey, int row) {
    return leaves.site(sortKey, row);
  }

  @Override
  public CallGraphNode graph(int row) {
    GraphStyle style = plan.options.graph();
    CallGraphNode root = CallGraphNode.root();
    long total = first.totalPeriod;
    if (style.hides(first.costs().total(row).period(), total)) {
      return root;
    }
    ArrayDeque<Tip> tips = new ArrayDeque<>(List.of(new Tip(root, historiesOf(row), 0)));
    for (Tip tip; (tip = tips.pollLast()) != null; ) {
      IntObjectHashMap<Tip> forks = new IntObjectHashMap<>();
      tip.branch().adopt(advance(tip, forks), style, total);
      for (CallGraphNode child : tip.branch().children) {
        Tip next = forks.get(child.call);
        child.note = noteOn(next.histories(), tip.depth());
        tips.add(next);
      }
    }
    return root;
  }

  private List<History> historiesOf(int row) {
    List<History> histories = new ArrayList<>();
    IntArrayList own = entries.getOrDefault(row, new IntArrayList());
    for (int i = 0; i < own.size(); i++) {
      int stack = log.profile().stack(own.get(i));
      for (int at = log.firstSample(own.get(i)); at != BranchLog.NONE; at = log.nextSample(at)) {
        histories.add(new History(log, plan.sites, at, stack, plan.startsAtCallers));
      }
    }
    return histories;
  }

  /** Sorts a tip's histories into {@code forks} by their next call, and lists those. */
  private static List<CallGraphNode> advance(Tip tip, IntObjectHashMap<Tip> forks) {
    List<CallGraphNode> branches = new ArrayList<>();
    for (History history : tip.histories()) {
      if (tip.depth() < history.steps.size()) {
        int call = history.steps.get(tip.depth()).call();
        Tip fork = forks.get(call);
        if (fork == null) {
          fork = new Tip(new CallGraphNode(tip.branch(), call), new ArrayList<>(), tip.depth() + 1);
          forks.put(call, fork);
          branches.add(fork.branch());
        }
        fork.histories().add(history);
        fork.branch().add(history.period, 1);
      }
    }
    return branches;
  }

  /** As in perf, a target has the kind of its branch, and a source how that went on average. */
  private String noteOn(List<History> histories, int depth) {
    List<Step> sources = new ArrayList<>();
    BitSet types = new BitSet();
    for (History history : histories) {
      Step step = history.steps.get(depth);
      if (step.branch() != BranchLog.NONE && step.isSource()) {
        sources.add(step);
      } else if (step.branch() != BranchLog.NONE) {
        types.set(log.flag(step.branch(), BranchFlag.TYPE));
      }
    }
    StringJoiner note = new StringJoiner(" ", " (", ")").setEmptyValue("");
    for (int type = -1; (type = types.nextSetBit(type + 1)) >= 0; ) {
      if (!BranchFlag.typeName(type).isEmpty()) {
        note.add(BranchFlag.typeName(type));
      }
    }
    if (!sources.isEmpty()) {
      addOutcome(note, sources);
    }
    return note.toString();
  }

  private void addOutcome(StringJoiner note, List<Step> sources) {
    long predicted = sum(sources, BranchFlag.PREDICTED);
    long missed = sum(sources, BranchFlag.MISPREDICTED);
    long aborts = sum(sources, BranchFlag.ABORT);
    long cycles = sum(sources, BranchFlag.CYCLES) / sources.size();
    if (missed > 0) {
      note.add("predicted:" + Figures.percent(predicted, predicted + missed));
    }
    if (aborts > 0) {
      note.add("abort:" + Figures.percent(aborts, sources.size()));
    }
    if (cycles > 0) {
      note.add("cycles:" + cycles);
    }
    long rounds = 0;
    long foldedRounds = 0;
    long roundCycles = 0;
    for (Step step : sources) {
      rounds += Math.max(1, step.rounds());
      foldedRounds += step.rounds();
      roundCycles += step.roundCycles();
    }
    long meanRounds = Math.round((double) rounds / sources.size());
    if (meanRounds > 1) {
      note.add("iter:" + meanRounds);
      if (roundCycles > 0) {
        note.add("avg_cycles:" + roundCycles / foldedRounds);
      }
    }
  }

  private long sum(List<Step> steps, BranchFlag flag) {
    long sum = 0;
    for (Step step : steps) {
      sum += log.flag(step.branch(), flag);
    }
    return sum;
  }
}
