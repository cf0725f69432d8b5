package dev.unspool.cli;

import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.testing.Tools.Result;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The static program of five nested calls, whose stacks perf 6.1 leaves one frame deep. */
class FoundingTest {
  private static final String FUNCTIONS = "first|second|third|fourth|fifth";
  private static final String WHOLE =
      "((((fifth )?fourth )?third )?second )?first main __libc_start_call_main"
          + " __libc_start_main\\w* _start";

  @TempDir static Path folder;

  @BeforeAll
  static void build() {
    require("gcc", "perf");
    sh(folder, "gcc -O0 -ggdb3 -funwind-tables -static -o nested $1/examples/nested.c", PROJECT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          unspool record -g                              | unspool script
          unspool record -g                              | perf script
          unspool record -g --keep-stacks                | unspool script
          perf record --no-bpf-event --call-graph dwarf                 | unspool script
          perf record --no-bpf-event --call-graph dwarf -z              | unspool script
          perf record --no-bpf-event --call-graph dwarf --threads       | unspool script
          perf record --no-bpf-event --call-graph dwarf -o - >perf.data | unspool script -i - < <(cat perf.data)
          """)
  void everySampleReachesStartThroughItsTrueCallers(String record, String script) {
    sh(
        folder,
        "rm -rf perf.data*; "
            + record.replace("perf record", "perf record --no-bpf-event")
            + " -N -e cpu-clock:u -F 999 ./nested 60000000");
    List<String> stacks = Stacks.printedBy(script, folder);
    assertThat(Stacks.startingIn(FUNCTIONS, stacks))
        .hasSizeGreaterThan(Math.max(30, stacks.size() - 3))
        .allMatch(stack -> stack.matches(WHOLE))
        .anyMatch(stack -> stack.startsWith("fifth"));
  }

  @Test
  void runShowsTheWholeCallGraphOnOneScreen() {
    Result result = run(folder, "unspool run -N -- ./nested 100000000");
    assertThat(result.output())
        .containsPattern("\\./nested 100000000: [\\d.]+ s wall, [\\d.]+ s CPU")
        .containsPattern("stacks: (100|9\\d)\\.\\d% whole")
        .containsPattern(
            "% +_start > .*main > first\n.*% +second\n.*% +third\n.*% +fourth\n.*% +fifth\n")
        .containsPattern("% +nested.c:8 +\\(fifth\\)");
    assertThat(result.out().lines()).hasSizeLessThan(40).allMatch(line -> line.length() <= 100);
    assertThat(result.err()).containsPattern("flame graph: file:///.*/perf.data.html\n");
    assertThat(folder.resolve("perf.data.html")).content().contains("\"fifth\"");
  }

  @Test
  void runShowsWhereAProgramWaits() {
    assertThat(sh(folder, "unspool run -N --off-cpu -- sleep 0.3"))
        .containsPattern("\n0\\.[3-9]\\d s off the CPU")
        .doesNotContain("mostly waited");
  }

  @Test
  void evlistShowsEachEventsDepthAndBytes() {
    sh(folder, "unspool record -N -e cpu-clock/max-stack=3/u -- ./nested 9000000");
    assertThat(sh(folder, "unspool evlist -v"))
        .containsPattern(
            "\n"
                + "# depth: 3, samples: [1-9]\\d*, bytes in the ring: [1-9]\\d*, bytes in the file:"
                + " [1-9]");
  }

  @Test
  void runPassesOnTheWorkloadsStatus() {
    Result result = run(folder, "unspool run -N -- sh -c 'exit 7'");
    assertThat(result.status()).isEqualTo(7);
    assertThat(result.out()).contains("too few");
  }
}
