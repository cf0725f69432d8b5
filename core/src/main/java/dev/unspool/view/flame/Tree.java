package dev.unspool.view.flame;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.base.Json;
import dev.unspool.base.Trie;
import dev.unspool.profile.Names;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import dev.unspool.unwind.End;
import java.util.EnumMap;
import java.util.Map;

/** The stacks of one or more profiles as one tree of {@link Sites}. A node follows its caller. */
final class Tree {
  static final int ROOT = 0;

  private final Sites sites;
  private final Trie nodes = new Trie();

  Tree(Sites sites) {
    this.sites = sites;
    var _ = nodes.child(Trie.NONE, Sites.ROOT);
  }

  /** Gives the node at which each row of the profile ends. */
  int[] add(Profile profile, Names names) {
    Grafting grafting = new Grafting(profile, names);
    int[] ends = new int[profile.rowCount()];
    for (int row = 0; row < ends.length; row++) {
      ends[row] = grafting.nodeOf(row);
    }
    return ends;
  }

  int size() {
    return nodes.size();
  }

  int caller(int node) {
    return nodes.parent(node);
  }

  int site(int node) {
    return nodes.label(node);
  }

  /** Writes the nodes in preorder, in which a subtree is a range. Gives the place of each. */
  int[] write(Json json) {
    int[] sizes = new int[size()];
    for (int node = size() - 1; node > ROOT; node--) {
      sizes[caller(node)] += ++sizes[node];
    }
    int[] places = new int[size()];
    int[] taken = new int[size()];
    int[] placedSizes = new int[size()];
    int[] placedSites = new int[size()];
    placedSizes[ROOT] = size();
    for (int node = ROOT + 1; node < size(); node++) {
      int caller = caller(node);
      places[node] = places[caller] + 1 + taken[caller];
      taken[caller] += sizes[node];
      placedSizes[places[node]] = sizes[node];
      placedSites[places[node]] = site(node);
    }
    json.object().name("size").values(placedSizes).name("site").values(placedSites).end();
    return places;
  }

  /** Remembers what has become of one profile's frames and stacks. */
  private final class Grafting {
    private final Profile profile;
    private final StackTree stacks;
    private final Names names;
    private final int[][] sitesOfFrame;
    private final Map<End, int[]> nodesByEnd = new EnumMap<>(End.class);
    private final IntArrayList unseen = new IntArrayList();

    Grafting(Profile profile, Names names) {
      this.profile = profile;
      this.names = names;
      stacks = profile.stacks();
      sitesOfFrame = new int[profile.frames().size()][];
    }

    int nodeOf(int row) {
      End end = profile.labels(row).end();
      int node = end.isCut() ? nodes.child(ROOT, sites.of(end)) : ROOT;
      int stack = profile.stack(row);
      if (stack == StackTree.EMPTY) {
        return push(node, profile.leaf(row));
      }
      node = graft(node, stack, knownNodes(end.isCut() ? end : End.ROOT));
      // A chain need not reach the sampled function, as with --user-callchains.
      int reached = sites.look(sitesOf(stacks.frame(stack))[0]);
      return reached == sites.look(sitesOf(profile.leaf(row))[0])
          ? node
          : push(node, profile.leaf(row));
    }

    private int[] knownNodes(End end) {
      int[] known = nodesByEnd.get(end);
      if (known == null) {
        known = new int[stacks.size()];
        nodesByEnd.put(end, known);
      }
      return known;
    }

    private int graft(int root, int stack, int[] known) {
      int at = stack;
      for (; at != StackTree.EMPTY && known[at] == ROOT; at = stacks.caller(at)) {
        unseen.add(at);
      }
      int node = at == StackTree.EMPTY ? root : known[at];
      while (!unseen.isEmpty()) {
        at = unseen.removeLast();
        node = push(node, stacks.frame(at));
        known[at] = node;
      }
      return node;
    }

    private int push(int caller, int frame) {
      int node = caller;
      for (int site : sitesOf(frame)) {
        node = nodes.child(node, site);
      }
      return node;
    }

    private int[] sitesOf(int frame) {
      if (sitesOfFrame[frame] == null) {
        sitesOfFrame[frame] = sites.of(frame, names);
      }
      return sitesOfFrame[frame];
    }
  }
}
