package dev.unspool.view.flame;

import dev.unspool.base.Trie;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A box of a {@link Picture}: the nodes of a {@link Tree} that look alike and have one caller. */
final class Box {
  final int site;
  final List<Box> callees = new ArrayList<>();
  long weight;
  long inferredWeight;

  private Box(int site) {
    this.site = site;
  }

  /**
   * The root, with the heaviest callees first.
   *
   * @param totals the weight of each node with all that it calls
   * @param least what a box must weigh to be kept
   */
  static Box of(Tree tree, FlameSites sites, long[] totals, long least) {
    Trie index = new Trie();
    int[] boxOf = new int[tree.size()];
    long[] weights = new long[tree.size()];
    for (int node = 0; node < tree.size(); node++) {
      int caller = node == Tree.ROOT ? Trie.NONE : boxOf[tree.caller(node)];
      boxOf[node] = index.child(caller, sites.look(tree.site(node)));
      weights[boxOf[node]] += totals[node];
    }
    Box[] boxes = new Box[index.size()];
    for (int node = 0; node < tree.size(); node++) {
      int number = boxOf[node];
      if (node != Tree.ROOT && weights[number] < least) {
        continue;
      } else if (boxes[number] == null) {
        boxes[number] = new Box(tree.site(node));
        if (node != Tree.ROOT) {
          boxes[index.parent(number)].callees.add(boxes[number]);
        }
      }
      boxes[number].weight += totals[node];
      boxes[number].inferredWeight += sites.isInferred(tree.site(node)) ? totals[node] : 0;
    }
    for (Box box : boxes) {
      if (box != null) {
        box.callees.sort(Comparator.comparingLong(callee -> -callee.weight));
      }
    }
    return boxes[0];
  }
}
