package dev.unspool.view.report;

import dev.unspool.base.Text;
import dev.unspool.view.Output;
import dev.unspool.view.Shares;
import dev.unspool.view.report.GraphStyle.Mode;
import dev.unspool.view.report.Report.Flag;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Prints the call graphs of a table, as trees or as lists of paths. */
final class GraphPrinter {
  private static final int MARGIN = 12;
  private static final int STEP = 11;
  private static final int FLAT_MARGIN = 16;

  /** A place where a tree divides, and how far its branches have been printed. */
  private static final class Fork {
    final List<CallGraphNode> branches;
    final long whole;
    long restPeriod;
    long restCount;
    int printed;
    boolean hasRail = true;

    Fork(CallGraphNode from, long whole) {
      branches = from.children;
      this.whole = whole;
      restPeriod = whole;
      restCount = from.onwardCount;
    }
  }

  private final Output out;
  private final Shares shares;
  private final Plan plan;
  private final GraphStyle style;
  private final long total;

  private final List<Fork> forks = new ArrayList<>();
  private byte[][] spelled;
  private int margin;

  GraphPrinter(Output out, Plan plan, long total) {
    this.out = out;
    this.plan = plan;
    this.total = total;
    shares = new Shares(out, plan.options.has(Flag.COLOUR));
    style = plan.options.graph();
    spelled = new byte[plan.sites.callCount()][];
  }

  /** {@code weight} is that of the row. */
  void print(CallGraphNode root, long weight) {
    if (root.children.isEmpty()) {
      return;
    } else if (style.listsPaths()) {
      printPaths(root);
      return;
    }
    margin = MARGIN;
    boolean hasTrunk = root.children.size() == 1 && root.children.getFirst().period == weight;
    CallGraphNode top = hasTrunk ? printTrunk(root.children.getFirst()) : root;
    forks.add(new Fork(top, style.mode == Mode.FRACTAL ? weight : total));
    while (!forks.isEmpty()) {
      printNextBranch(forks.getLast());
    }
    if (margin > MARGIN || !top.children.isEmpty()) {
      out.put('\n');
    }
  }

  /** Prints the calls that all paths share, and gives the last. */
  private CallGraphNode printTrunk(CallGraphNode first) {
    int skipped = plan.options.columns().startsWithSymbol() ? 1 : 0;
    CallGraphNode branch = first;
    for (int i = -skipped; ; i++, branch = branch.children.getFirst()) {
      if (i == 0) {
        out.spaces(margin).text("|\n").spaces(margin).text("---");
        margin += "---".length();
      }
      if (i >= 0 && i < style.printLimit) {
        out.spaces(i == 0 ? 0 : margin);
        printCall(branch, margin);
      }
      if (!branch.runsOn()) {
        return branch;
      }
    }
  }

  private void printNextBranch(Fork fork) {
    boolean showsRest = style.mode == Mode.FRACTAL;
    if (fork.printed == fork.branches.size() || fork.printed == style.printLimit) {
      boolean isCounted = style.value != GraphStyle.Value.COUNT || fork.restCount > 0;
      if (showsRest && fork.restPeriod != 0 && fork.restPeriod != fork.whole && isCounted) {
        fork.hasRail = false;
        printJoint(fork, fork.restPeriod, fork.restCount);
        out.line("[...]");
      }
      forks.removeLast();
      return;
    }
    CallGraphNode branch = fork.branches.get(fork.printed++);
    fork.restPeriod -= branch.period;
    fork.restCount -= branch.count;
    printRails(forks.size());
    out.put('\n');
    fork.hasRail = fork.printed < fork.branches.size() || (showsRest && fork.restPeriod != 0);
    printCall(branch, printJoint(fork, branch.period, branch.count));
    while (branch.runsOn()) {
      branch = branch.children.getFirst();
      printCall(branch, printRails(forks.size()));
    }
    forks.add(new Fork(branch, showsRest ? branch.onwardPeriod : total));
  }

  /** Prints the lines that come down from the outermost forks. Gives the column after them. */
  private int printRails(int count) {
    out.spaces(margin);
    for (int i = 0; i < count; i++) {
      out.put(forks.get(i).hasRail ? '|' : ' ').spaces(STEP - 1);
    }
    return margin + count * STEP;
  }

  /** Gives the column after the joint. */
  private int printJoint(Fork fork, long period, long count) {
    int column = printRails(forks.size() - 1);
    out.put(fork.hasRail ? '|' : ' ').put('-').put('-');
    int length = printValue(period, count, fork.whole);
    out.put('-').put('-');
    return column + length + "|----".length();
  }

  private int printValue(long period, long count, long whole) {
    if (style.value == GraphStyle.Value.PERCENT) {
      return shares.print(period, whole, 0);
    }
    int start = out.mark();
    return out.unsigned(style.value == GraphStyle.Value.PERIOD ? period : count, 0).mark() - start;
  }

  private void printPaths(CallGraphNode root) {
    List<CallGraphNode> ends = pathEnds(root);
    String separator = Objects.requireNonNullElse(plan.options.layout().separator(), ";");
    for (CallGraphNode end : ends.subList(0, Math.min(ends.size(), style.printLimit))) {
      ArrayDeque<CallGraphNode> path = new ArrayDeque<>();
      for (CallGraphNode branch = end; branch.parent != null; branch = branch.parent) {
        path.addFirst(branch);
      }
      if (style.mode == Mode.FOLDED) {
        printValue(end.endingPeriod(), end.count - end.onwardCount, total);
        String before = " ";
        for (CallGraphNode branch : path) {
          out.text(before).bytes(spelled(branch.call)).text(branch.note).spill();
          before = separator;
        }
      } else {
        out.spaces(STEP);
        printValue(end.period, end.count, total);
        out.put('\n');
        for (CallGraphNode branch : path) {
          out.spaces(FLAT_MARGIN);
          printCall(branch, FLAT_MARGIN);
        }
      }
      out.put('\n');
    }
  }

  /** The branches at which enough paths end, those with the most first. */
  private List<CallGraphNode> pathEnds(CallGraphNode root) {
    long least = Math.max(1, style.least(total));
    List<CallGraphNode> ends = new ArrayList<>();
    ArrayDeque<CallGraphNode> unseen = new ArrayDeque<>(root.children);
    while (!unseen.isEmpty()) {
      CallGraphNode branch = unseen.remove();
      for (CallGraphNode child : branch.children) {
        unseen.add(child);
      }
      if (branch.endingPeriod() >= least) {
        ends.add(branch);
      }
    }
    ends.sort((one, other) -> Long.compare(other.endingPeriod(), one.endingPeriod()));
    return ends;
  }

  /** Prints a call's name from {@code column} on, and ends the line. */
  private void printCall(CallGraphNode branch, int column) {
    byte[] name = spelled(branch.call);
    int room = plan.options.layout().screenWidth() - column - branch.note.length();
    if (plan.options.layout().screenWidth() > 0 && name.length > room) {
      out.name(plan.spelling.call(plan.sites.ofCall(branch.call), room));
    } else {
      out.bytes(name);
    }
    out.text(branch.note).put('\n').spill();
  }

  private byte[] spelled(int call) {
    if (call >= spelled.length) { // a history meets its calls as it grows
      spelled = Arrays.copyOf(spelled, 2 * call + 1);
    }
    if (spelled[call] == null) {
      String name = plan.spelling.call(plan.sites.ofCall(call), Spelling.ANY_LENGTH);
      spelled[call] = Text.encode(out.shown(name));
    }
    return spelled[call];
  }
}
