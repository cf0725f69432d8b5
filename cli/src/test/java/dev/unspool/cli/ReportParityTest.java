package dev.unspool.cli;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds report to perf's very text, on random stacks that are full of recursion. */
class ReportParityTest {
  private static final List<String> FUNCTIONS =
      List.of("main", "parse", "eval", "_ZN4heap5sweepEv", "hash");

  @TempDir static Path folder;

  @BeforeAll
  static void record() throws IOException {
    require("perf");
    MadeProfile made = new MadeProfile(folder, FUNCTIONS).process(70, "server");
    made.process(71, "io worker");
    Random random = new Random(1);
    for (int i = 0; i < 1500; i++) {
      StringBuilder stack = new StringBuilder("main");
      for (int depth = random.nextInt(7); depth > 0; depth--) {
        // Skewed, so that some paths are heavy and others fall below the threshold.
        stack.append(' ').append(FUNCTIONS.get(1 + random.nextInt(1 + random.nextInt(4))));
      }
      // No two weights are equal, since perf leaves the order of ties to chance.
      made.sample(i % 5 == 0 ? 2 : 1, 70 + i % 2, 1 + random.nextInt(1 << 30), stack.toString());
    }
    made.save();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "--no-children",
        "--no-children -G -n",
        "-g callee",
        "-g graph,0,callee,count",
        "-g graph,2,2,caller,period",
        "-g fractal,20",
        "-g fractal,15,callee,count --no-children",
        "-g flat,1",
        "-g folded,0,caller,count --no-children -s comm",
        "-g folded,0.5,3,callee",
        "-s sym",
        "-s sym --no-children",
        "-s dso,cpu -g none --show-total-period --show-cpu-utilization",
        "--sort=pid --no-children",
        "-s +cpu -g none --no-children",
        "-s period,sym -g none --no-children",
        "-F sample,overhead,sym -g none --no-children",
        "-F +period -g none",
        "--percent-limit 10",
        "-q -t , -n -g none",
        "-t ';' -g none --no-children",
        "-w 10,9,4 -g none",
        "--comms 'io worker'",
        "--comms server --percentage relative -g none",
        "--pid 71 -g none",
        "--dsos made.so --symbols parse,hash --no-children",
        "--group -n",
        "--no-demangle --max-stack 2 --no-children",
      })
  void printsWhatPerfDoes(String options) {
    List<String> expected = linesOf("perf report --stdio " + options);
    assertThat(expected).anyMatch(line -> line.contains("%"));
    assertThat(linesOf("unspool report " + options)).containsExactlyElementsOf(expected);
  }

  /** Without perf's hints, its stray mark on a fractal's rest, and the modifiers it makes up. */
  private static List<String> linesOf(String command) {
    return sh(folder, command)
        .replace("[...] (inlined)", "[...]")
        .replace(":HG", "")
        .lines()
        .filter(line -> !line.matches("#|# \\(.*|# To display .*"))
        .toList();
  }
}
