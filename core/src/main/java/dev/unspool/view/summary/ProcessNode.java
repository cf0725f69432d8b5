package dev.unspool.view.summary;

import dev.unspool.profile.ThreadState;
import dev.unspool.profile.ThreadStates;
import dev.unspool.profile.ThreadStates.Life;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A process in the tree of a recording's processes. */
final class ProcessNode {
  final Life main;
  final @Nullable ProcessNode parent;
  final List<Life> threads = new ArrayList<>();

  /** In the order in which they ended. */
  final List<ProcessNode> children = new ArrayList<>();

  private long end;

  private ProcessNode(Life main, @Nullable ProcessNode parent) {
    this.main = main;
    this.parent = parent;
  }

  /** By their main threads. */
  static Map<Life, ProcessNode> all(ThreadStates states) {
    Map<Life, ProcessNode> nodes = new LinkedHashMap<>();
    for (Life thread : states.threads()) {
      ProcessNode node = nodes.get(thread.process());
      if (node == null) {
        Life forker = thread.parent();
        ProcessNode parent = forker == null ? null : nodes.get(forker.process());
        node = new ProcessNode(thread, parent);
        nodes.put(thread, node);
        if (parent != null) {
          parent.children.add(node);
        }
      }
      node.threads.add(thread);
      node.end = Math.max(node.end, thread.end());
    }
    nodes.values().forEach(node -> node.children.sort(Comparator.comparingLong(ProcessNode::end)));
    return nodes;
  }

  long start() {
    return main.start();
  }

  long end() {
    return end;
  }

  /** The time between two others for which its threads ran, or would have but for a CPU. */
  long busy(long from, long to) {
    long sum = 0;
    for (Life thread : threads) {
      sum += busy(thread, from, to);
    }
    return sum;
  }

  /** The same with all that it has started. */
  long busyWithChildren(long from, long to) {
    long sum = 0;
    ArrayDeque<ProcessNode> pending = new ArrayDeque<>(List.of(this));
    for (ProcessNode node; (node = pending.poll()) != null; ) {
      if (node.start() < to && node.end() > from) {
        sum += node.busy(from, to);
        pending.addAll(node.children);
      }
    }
    return sum;
  }

  private static long busy(Life thread, long from, long to) {
    long overlap = Math.min(to, thread.end()) - Math.max(from, thread.start());
    if (overlap <= 0) {
      return 0;
    }
    double part = (double) overlap / (double) (thread.end() - thread.start());
    return thread.busy().timeIn(ThreadState.RUNNING, from, to)
        + Math.round(part * (double) thread.unsampledNanos());
  }
}
