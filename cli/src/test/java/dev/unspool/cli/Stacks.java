package dev.unspool.cli;

import static dev.unspool.testing.Tools.sh;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Reads the stacks of perf.data in a folder, for tests. */
final class Stacks {
  private Stacks() {}

  /** Each stack as the names of its functions, the innermost first, between spaces. */
  static List<String> printedBy(String script, Path folder) {
    return printedBy(script, "ip,sym", folder);
  }

  static List<String> printedBy(String script, String fields, Path folder) {
    return Arrays.stream(sh(folder, script + " --no-inline -F " + fields).split("\n\n", -1))
        .filter(sample -> !sample.isBlank())
        .map(sample -> sample.replaceAll("\\s*\t *[0-9a-f]+ ", " ").strip())
        .toList();
  }

  static List<String> startingIn(String functions, List<String> stacks) {
    return stacks.stream().filter(stack -> stack.matches("(" + functions + ")( .*)?")).toList();
  }
}
