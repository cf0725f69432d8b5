package dev.unspool.base;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;

/**
 * Numbers the nodes of a tree from 0, each after its parent. A node is its parent and a label.
 *
 * <p>In trees of calls most nodes have one child, which was made right after them. That child is
 * found beside its parent, and only the others by a hash, which mostly misses the cache.
 */
public final class Trie {
  /** The parent of the roots. */
  public static final int NONE = -1;

  private static final int PARENT = 0;
  private static final int LABEL = 1;
  private static final int FIRST_CHILD = 2; // 0 for none, as that node is no one's child
  private static final int FIELDS = 3;

  /** The nodes that a tree had at one moment. Any thread can read it while the tree grows. */
  public static final class Snapshot {
    private final PairIndex.Snapshot forks;
    private final int[] nodeOfFork;
    private final int[] nodes;
    private final int size;

    private Snapshot(Trie tree) {
      forks = tree.forks.snapshot();
      nodeOfFork = tree.nodeOfFork.buffer;
      nodes = tree.nodes;
      size = tree.size;
    }

    public int parent(int node) {
      return nodes[node * FIELDS + PARENT];
    }

    /** The number of this child, or {@link PairIndex#ABSENT}. */
    public int child(int parent, int label) {
      if (parent != NONE) {
        int first = nodes[parent * FIELDS + FIRST_CHILD];
        if (first == 0 || first >= size) {
          return PairIndex.ABSENT;
        } else if (nodes[first * FIELDS + LABEL] == label) {
          return first;
        }
      }
      int fork = forks.find(parent, label);
      return fork == PairIndex.ABSENT ? fork : nodeOfFork[fork];
    }
  }

  private final PairIndex forks = new PairIndex();
  private final IntArrayList nodeOfFork = new IntArrayList();
  private int[] nodes = new int[256 * FIELDS];
  private int size;

  public int size() {
    return size;
  }

  public int parent(int node) {
    return nodes[node * FIELDS + PARENT];
  }

  public int label(int node) {
    return nodes[node * FIELDS + LABEL];
  }

  /** The number of this child, which is {@link #size} before the call if the child is new. */
  public int child(int parent, int label) {
    if (parent != NONE) {
      int first = nodes[parent * FIELDS + FIRST_CHILD];
      if (first == 0) {
        nodes[parent * FIELDS + FIRST_CHILD] = size;
        return add(parent, label);
      } else if (label(first) == label) {
        return first;
      }
    }
    int fork = forks.intern(parent, label);
    if (fork == nodeOfFork.size()) {
      nodeOfFork.add(add(parent, label));
    }
    return nodeOfFork.buffer[fork];
  }

  public Snapshot snapshot() {
    return new Snapshot(this);
  }

  private int add(int parent, int label) {
    if (size * FIELDS == nodes.length) {
      nodes = Arrays.copyOf(nodes, 2 * nodes.length);
    }
    nodes[size * FIELDS + PARENT] = parent;
    nodes[size * FIELDS + LABEL] = label;
    return size++;
  }
}
