package dev.unspool.view.summary;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.profile.Location;
import dev.unspool.profile.Names;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import dev.unspool.unwind.End;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One event's stacks from the roots down, merged by function, with each function's totals. */
final class CallTree {
  private static final String NO_NAMES = "code without symbols";

  static final class Function {
    final String name;
    final String binary;
    long self;
    long total;
    private int lastRow = -1;

    private Function(String name, String binary) {
      this.name = name;
      this.binary = binary;
    }
  }

  static final class Node {
    final Function function;
    long weight;
    private final Map<Function, Node> children = new LinkedHashMap<>(2);

    private Node(Function function) {
      this.function = function;
    }

    /** The children that weigh at least so much, the heaviest first. */
    List<Node> children(long least) {
      List<Node> heavy = new ArrayList<>(children.values());
      heavy.removeIf(child -> child.weight < least);
      heavy.sort(Comparator.comparingLong(child -> -child.weight));
      return heavy;
    }
  }

  private final Names names;
  private final Map<String, Function> functions = new LinkedHashMap<>();
  private final Map<Integer, Function> byFrame = new HashMap<>();
  private final Node root = new Node(new Function("", ""));

  CallTree(Profile profile, IntArrayList rows, Names names) {
    this.names = names;
    IntArrayList frames = new IntArrayList();
    for (int row : rows.toArray()) {
      frames.clear();
      StackTree stacks = profile.stacks();
      for (int stack = profile.stack(row); stack != StackTree.EMPTY; stack = stacks.caller(stack)) {
        // Every wait ends in the scheduler. What tells them apart is the user's code.
        boolean isKernel = profile.frames().binary(stacks.frame(stack)).kind().isKernel();
        if (!(isKernel && profile.labels(row).event().isOffCpu())) {
          frames.add(stacks.frame(stack));
        }
      }
      if (frames.isEmpty()) {
        frames.add(profile.leaf(row));
      }
      add(row, frames, profile.labels(row).end(), profile.period(row));
    }
  }

  Node root() {
    return root;
  }

  List<Function> bySelf() {
    List<Function> sorted = new ArrayList<>(functions.values());
    sorted.removeIf(function -> function.self == 0);
    sorted.sort(Comparator.comparingLong(function -> -function.self));
    return sorted;
  }

  private void add(int row, IntArrayList frames, End end, long weight) {
    root.weight += weight;
    Node node = end.isCut() ? descend(root, named("[cut: " + end.label() + "]", ""), weight) : root;
    for (int i = frames.size() - 1; i >= 0; i--) {
      Function function = byFrame.computeIfAbsent(frames.get(i), this::functionAt);
      if (function.lastRow != row) {
        function.lastRow = row;
        function.total += weight;
      }
      // A recursion is one step, and a caller without a name says nothing.
      if (!function.equals(node.function) && (i == 0 || !function.binary.equals(NO_NAMES))) {
        node = descend(node, function, weight);
      }
    }
    node.function.self += weight;
  }

  private static Node descend(Node from, Function function, long weight) {
    Node child = from.children.computeIfAbsent(function, Node::new);
    child.weight += weight;
    return child;
  }

  private Function functionAt(int frame) {
    Location location = names.of(frame);
    String binary = location.binary().shortName();
    if (location.function().equals(Location.UNKNOWN)) {
      return named(binary.startsWith("[") ? binary : "[" + binary + "]", NO_NAMES);
    }
    int version = location.function().indexOf("@GLIBC");
    return named(
        version < 0
            ? location.function()
            : location.function().substring(0, location.function().indexOf('@')),
        binary);
  }

  private Function named(String name, String binary) {
    return functions.computeIfAbsent(binary + "\0" + name, _ -> new Function(name, binary));
  }
}
