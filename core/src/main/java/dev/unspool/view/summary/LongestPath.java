package dev.unspool.view.summary;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * The chain of processes that made a command take as long as it did: its critical path.
 *
 * <p>A recording does not say who waited for whom, so it is inferred backwards from the end. A
 * process that was mostly idle waited for the child that ended last. Before that child's start it
 * waited for the one that had ended last by then, as {@code make} does for a prerequisite or a free
 * job slot. Whatever no child explains is the process's own time. One more rule is for pipes and
 * for helpers in the background: a child that idled until a sibling ended, and then ended or got
 * busy at once, waited for that sibling.
 */
final class LongestPath {
  /** How soon one process reacts to the end of another, even on a busy machine. */
  private static final long REACTION_NANOS = 30_000_000;

  /** How many siblings may have ended between the one that mattered and the one that reacted. */
  private static final int MOST_STAGES = 8;

  // A process is idle if it is busy for less than this part of the time, and asleep below that.
  private static final int IDLE_PART = 4;
  private static final int ASLEEP_PART = 50;

  /** A time of a process that is yet to be explained, by its children up to {@code lastChild}. */
  private record Part(ProcessNode process, long from, long to, int lastChild) {}

  private final ArrayDeque<Part> pending = new ArrayDeque<>();
  private final List<Stretch> backwards = new ArrayList<>();

  private LongestPath() {}

  /** They cover the life of {@code root}, in order. Each has the main thread of its process. */
  static List<Stretch> of(ProcessNode root) {
    LongestPath path = new LongestPath();
    path.enter(root, root.start());
    for (Part part; (part = path.pending.poll()) != null; ) {
      path.explain(part);
    }
    return List.copyOf(path.backwards.reversed());
  }

  private void enter(ProcessNode process, long from) {
    pending.push(new Part(process, from, process.end(), process.children.size() - 1));
  }

  private void explain(Part part) {
    ProcessNode process = part.process();
    for (int i = part.lastChild(); i >= 0 && process.children.get(i).end() > part.from(); i--) {
      ProcessNode child = process.children.get(i);
      if (child.end() <= part.to() && waitedFor(process, child)) {
        add(process, child.end(), part.to());
        int sibling = awaitedSibling(process.children, i);
        long since = sibling < 0 ? child.start() : process.children.get(sibling).end();
        long from = Math.max(part.from(), since);
        pending.push(new Part(process, part.from(), from, sibling < 0 ? i - 1 : sibling));
        enter(child, from);
        return;
      }
    }
    add(process, part.from(), part.to());
  }

  private static boolean waitedFor(ProcessNode parent, ProcessNode child) {
    long own = parent.busy(child.start(), child.end());
    return own <= (child.end() - child.start()) / IDLE_PART
        || own < child.busyWithChildren(child.start(), child.end());
  }

  /** Its index, or -1. */
  private static int awaitedSibling(List<ProcessNode> siblings, int index) {
    ProcessNode child = siblings.get(index);
    for (int i = index - 1; i >= Math.max(0, index - MOST_STAGES); i--) {
      ProcessNode sibling = siblings.get(i);
      long from = Math.max(child.start(), sibling.start());
      long to = sibling.end();
      if (to <= from || child.end() - child.start() <= 2 * REACTION_NANOS) {
        continue;
      }
      boolean reacts =
          child.end() - to <= REACTION_NANOS
              || child.busyWithChildren(to, to + REACTION_NANOS) > REACTION_NANOS / IDLE_PART;
      long own = reacts ? child.busyWithChildren(from, to) : Long.MAX_VALUE;
      if (own <= (to - from) / ASLEEP_PART
          || (own < (to - from) / IDLE_PART && own < sibling.busyWithChildren(from, to) / 2)) {
        return i;
      }
    }
    return -1;
  }

  private void add(ProcessNode process, long from, long to) {
    if (from < to) {
      backwards.add(new Stretch(process.main, from, to));
    }
  }
}
