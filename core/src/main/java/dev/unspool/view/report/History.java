package dev.unspool.view.report;

import dev.unspool.analysis.BranchLog;
import dev.unspool.perfdata.BranchFlag;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.StackTree;
import dev.unspool.symbol.Symbol;
import java.util.ArrayList;
import java.util.List;

/**
 * The way to one sample, backward in time: the target and the source of each branch, and then the
 * callers that the branches do not show. A loop that went round alike stands once.
 */
final class History {
  /** A call instruction is no longer than this on any architecture, prefixes aside. */
  private static final int CALL_SIZE = 8;

  /**
   * A line of the graph.
   *
   * @param branch {@link BranchLog#NONE} for a line that is no end of a branch
   * @param rounds how often the loop that starts here went round, or 0
   * @param roundCycles those of all the rounds
   */
  record Step(int call, int branch, boolean isSource, int rounds, long roundCycles) {}

  /** A branch that stays when the loops have been folded. */
  private static final class Kept {
    final int branch;
    int rounds;
    long roundCycles;

    Kept(int branch) {
      this.branch = branch;
    }
  }

  final long period;
  final List<Step> steps;

  private final BranchLog log;
  private final ReportSites sites;
  private final int sample;

  /** {@code stack} is the sample's, in the log's profile. */
  History(BranchLog log, ReportSites sites, int sample, int stack, boolean startsAtCallers) {
    this.log = log;
    this.sites = sites;
    this.sample = sample;
    period = log.period(sample);
    List<Step> backward = new ArrayList<>();
    for (Kept kept : fold()) {
      add(backward, log.to(kept.branch), kept, false);
      add(backward, log.from(kept.branch), kept, true);
    }
    StackTree stacks = log.profile().stacks();
    Kept caller = new Kept(BranchLog.NONE);
    for (int at = backward.isEmpty() ? stack : unseenCallers(stack);
        at != StackTree.EMPTY;
        at = stacks.caller(at)) {
      add(backward, stacks.frame(at), caller, false);
    }
    steps = startsAtCallers ? backward.reversed() : backward;
  }

  /** The innermost level of a frame stands for the branch. */
  private void add(List<Step> path, int frame, Kept kept, boolean isSource) {
    int[] levels = sites.of(frame);
    for (int i = levels.length - 1; i >= 0; i--) {
      int branch = i == levels.length - 1 ? kept.branch : BranchLog.NONE;
      path.add(new Step(sites.call(levels[i]), branch, isSource, kept.rounds, kept.roundCycles));
    }
  }

  private List<Kept> fold() {
    List<Kept> kept = new ArrayList<>();
    for (int index = 0; index < log.length(sample); ) {
      int start = repeatedFrom(kept, index);
      if (start < 0) {
        int branch = log.branch(sample, index++);
        if (!isEmptySlot(branch)) {
          kept.add(new Kept(branch));
        }
        continue;
      }
      Kept head = kept.get(start);
      for (int i = start; i < kept.size(); i++) {
        head.roundCycles += head.rounds == 0 ? log.flag(kept.get(i).branch, BranchFlag.CYCLES) : 0;
        head.roundCycles += log.flag(log.branch(sample, index++), BranchFlag.CYCLES);
      }
      head.rounds = Math.max(1, head.rounds) + 1;
    }
    return kept;
  }

  private boolean isEmptySlot(int branch) {
    return log.from(branch) == log.to(branch)
        && log.profile().frames().address(log.to(branch)) == 0;
  }

  /** The start of the shortest tail of {@code kept} that comes again at {@code index}, or -1. */
  private int repeatedFrom(List<Kept> kept, int index) {
    int longest = Math.min(kept.size(), log.length(sample) - index);
    for (int length = 1; length <= longest; length++) {
      int start = kept.size() - length;
      int same = 0;
      while (same < length && isSameJump(kept.get(start + same).branch, index + same)) {
        same++;
      }
      if (same == length) {
        return start;
      }
    }
    return -1;
  }

  private boolean isSameJump(int branch, int index) {
    int other = log.branch(sample, index);
    return log.from(branch) == log.from(other) && log.to(branch) == log.to(other);
  }

  /** What is left of a stack without its leaf and the calls that are among the branches. */
  private int unseenCallers(int stack) {
    StackTree stacks = log.profile().stacks();
    int rest = stack == StackTree.EMPTY ? stack : stacks.caller(stack);
    int returns = 0; // to the call in question, each of which ends an earlier run of it
    for (int index = 0; index < log.length(sample) && rest != StackTree.EMPTY; index++) {
      int branch = log.branch(sample, index);
      if (distance(log.to(branch), stacks.frame(rest)) == -1) {
        returns++;
      }
      long before = distance(log.from(branch), stacks.frame(rest));
      if (before >= 0 && before < CALL_SIZE && isLeaving(branch, stacks.frame(rest))) {
        rest = returns == 0 ? stacks.caller(rest) : rest;
        returns = Math.max(0, returns - 1);
      }
    }
    return rest;
  }

  private long distance(int from, int to) {
    FrameTable frames = log.profile().frames();
    boolean isSameBinary = frames.binary(from).number() == frames.binary(to).number();
    return isSameBinary ? frames.address(to) - frames.address(from) : Long.MAX_VALUE;
  }

  /** A jump just before a call is not that call. Only a recursive call stays in its function. */
  private boolean isLeaving(int branch, int caller) {
    ReportSite target = sites.at(log.to(branch));
    Symbol function = target.symbol();
    return function == null
        || target.address() == function.start()
        || sites.function(target) != sites.function(sites.at(caller));
  }
}
