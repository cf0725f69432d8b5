package dev.unspool.fdo.llvm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.fdo.source.FunctionName;
import dev.unspool.fdo.source.Position;
import java.util.List;
import org.junit.jupiter.api.Test;

class ContextTreeTest {
  private final ContextTree tree = new ContextTree();

  /** Each letter is a function. */
  private void add(String path, long count) {
    ContextTree.Node node = tree.root(new FunctionName(path.substring(0, 1)));
    for (int i = 1; i < path.length(); i++) {
      node = node.call(new Position(1, 0), new FunctionName(path.substring(i, i + 1)));
    }
    node.counts.line(new Position(1, 0)).count += count;
    node.counts.total += count;
  }

  private List<String> contexts() {
    return tree.contexts().stream()
        .map(
            context ->
                String.join("", context.callers().stream().map(c -> c.function().symbol()).toList())
                    + context.instance().name.symbol()
                    + context.instance().total)
        .toList();
  }

  @Test
  void coldContextsLoseCallersUntilTheyAreWarm() {
    add("mafx", 6);
    add("mbfx", 6);
    add("mcgx", 3);
    add("md", 1);
    add("mdx", 50);
    tree.trim(10);
    assertThat(contexts()).containsExactly("fx12", "md1", "mdx50", "x3");
  }

  @Test
  void aRecursionIsFolded() {
    add("mab", 1);
    add("mabab", 2);
    add("mababaac", 4);
    assertThat(contexts()).containsExactly("mab3", "mac4");
  }
}
