package dev.unspool.view.flame;

import dev.unspool.base.Json;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Names;
import dev.unspool.profile.Paths;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import dev.unspool.stack.End;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * The stacks of one or more profiles as one tree of {@link FlameSites}. A node follows its caller.
 */
final class Tree {
  static final int ROOT = 0;

  private final FlameSites sites;
  private final StackTree nodes = new StackTree();

  Tree(FlameSites sites) {
    this.sites = sites;
    var _ = nodes.push(StackTree.EMPTY, FlameSites.ROOT);
  }

  /** Gives the node at which each row of the profile ends. Cut stacks lie below their reason. */
  int[] add(Profile profile, Names names, IntFunction<FlameSites.Caption> captions) {
    Functions functions = names.functions();
    Paths paths = new Paths(profile, nodes, sites.ofFrames(names, captions));
    Map<End, Integer> roots = new EnumMap<>(End.class);
    Function<End, Integer> rootOf =
        end ->
            end.isCut()
                ? nodes.push(ROOT, sites.heading(functions.name(functions.cut(end))))
                : ROOT;
    int[] ends = new int[profile.rowCount()];
    for (int row = 0; row < ends.length; row++) {
      ends[row] =
          paths.ofRow(roots.computeIfAbsent(profile.labels(row).end(), rootOf), row, functions);
    }
    return ends;
  }

  int size() {
    return nodes.size();
  }

  int caller(int node) {
    return nodes.caller(node);
  }

  int site(int node) {
    return nodes.frame(node);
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
    json.object();
    PackedColumn.write("size", size(), place -> placedSizes[place], json);
    PackedColumn.write("site", size(), place -> placedSites[place], json);
    json.end();
    return places;
  }
}
