package dev.unspool.cli;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.testing.Tools.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What report does that perf does not, or does otherwise. */
class ReportTest {
  private static final String TEMPLATE =
      "_ZN5store5TableINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEE6lookupEv";
  private static final String HOSTILE = "clear\033[2J";

  @TempDir Path folder;

  private MadeProfile made() {
    return new MadeProfile(folder, List.of("main", "work", "wait", TEMPLATE, HOSTILE))
        .process(70, "server");
  }

  /** The lines that are not empty, with single spaces. */
  private List<String> report(String options) {
    return sh(folder, "unspool report -q " + options)
        .lines()
        .map(line -> line.strip().replaceAll(" +", " "))
        .filter(line -> !line.isEmpty())
        .toList();
  }

  private String onTerminal(String line) {
    require("script", "stty");
    return sh(folder, "TERM=xterm script -qec \"stty cols 80; $1\" /dev/null", line)
        .replace("\r", "");
  }

  @Test
  void eventsCanBeAddedUpOrPicked() throws IOException {
    made().sample(1, 70, 100, "main work").sample(2, 70, 300, "main wait").save();
    assertThat(report("--merge-events -g none -s sym"))
        .containsExactly(
            "100.00% 0.00% [.] main", "75.00% 75.00% [.] wait", "25.00% 25.00% [.] work");
    assertThat(sh(folder, "unspool report --merge-events"))
        .contains("# Samples: 2  of events 'cpu-clock", " + task-clock", "(approx.): 400\n");
    assertThat(report("-e task-clock --no-children -g none -s sym"))
        .containsExactly("100.00% [.] wait");
  }

  @Test
  void aFilterKeepsTheRowsOfCallersThatItNames() throws IOException {
    made().sample(1, 70, 1, "main work wait").sample(1, 70, 3, "main wait").save();
    assertThat(report("--symbols work -g folded"))
        .containsExactly("25.00% 0.00% server made.so", "25.00% work;wait");
    assertThat(report("--cpu 1-2 --no-children -g folded -s cpu"))
        .containsExactly("100.00% 001", "100.00% wait;work;main");
    assertThat(report("ai -g none -s sym"))
        .containsExactly("100.00% 100.00% [.] wait", "100.00% 0.00% [.] main");
  }

  @Test
  void namelessCodeIsShownByAddressOrHidden() throws IOException {
    made().sample(1, 70, 1, "main ?").sample(1, 70, 3, "main ? work").save();
    assertThat(report("--no-children -s sym -g folded"))
        .containsExactly(
            "75.00% [.] work", "75.00% work;0x1008;main",
            "25.00% [.] 0x0000000000001008", "25.00% 0x1008;main");
    assertThat(report("--no-children -s sym -g folded -U"))
        .containsExactly("100.00% [.] work", "100.00% work;main");
  }

  @Test
  void aDeepRecursionCountsOnceAndNeedsNoDeepStack() throws IOException {
    made().sample(1, 70, 5, "main " + "work ".repeat(8000) + "wait").save();
    for (String style : List.of("caller", "callee", "fractal", "flat")) {
      String line = "UNSPOOL_JAVA_OPTIONS=-Xss256k unspool report --symbols work -g " + style;
      List<String> lines = sh(folder, line).lines().toList();
      assertThat(lines).anyMatch(row -> row.startsWith("   100.00%     0.00%  server"));
      assertThat(lines).filteredOn(row -> row.matches("[ -]+work")).hasSize(8000);
    }
  }

  @Test
  void sharesAreRoundedAsPrintfDoes() throws IOException {
    made().sample(1, 70, 1, "work").sample(1, 70, 3, "wait").sample(1, 70, 796, "main").save();
    assertThat(report("--no-children -g none -F overhead,sym"))
        .containsExactly("99.50% [.] main", "0.38% [.] wait", "0.12% [.] work");
  }

  @Test
  void aTerminalGetsColourShortNamesAndNoControlCharacters() throws IOException {
    made().sample(1, 70, 1, "main " + TEMPLATE).sample(1, 70, 1, "main " + HOSTILE).save();
    String shown = onTerminal("unspool --no-pager report");
    assertThat(shown)
        .contains(
            "\033[31m", "[.] store::Table::lookup\n", "--store::Table::lookup\n", "clear\\x1b[2J")
        .doesNotContain(HOSTILE);
    assertThat(shown.replaceAll("\033\\[\\d*m", "").lines()).allMatch(line -> line.length() <= 80);
    assertThat(sh(folder, "unspool report"))
        .contains("store::Table<std::__cxx11::basic_string<char", HOSTILE)
        .doesNotContain("\033[31m");
  }

  @Test
  void onlyATerminalIsPaged() throws IOException {
    made().sample(1, 70, 1, "main " + "work ".repeat(8000) + "wait").save();
    String pagers = "PAGER=false PERF_PAGER='sed -n 2s/^/paged/p\\;2q' ";
    assertThat(onTerminal(pagers + "unspool report --stdio"))
        .isEqualTo("paged# Total Lost Samples: 0\n");
    assertThat(onTerminal(pagers + "unspool --no-pager report -g none")).contains("[.] wait");
    assertThat(sh(folder, pagers + "unspool report -g none")).contains("[.] wait");
  }

  @Test
  void cutStacksShareARootOnRequestAndInlinedFunctionsHaveRows() {
    require("gcc", "perf");
    write(
        folder,
        "cut.c",
        """
        static inline __attribute__((always_inline)) void spin(void) {
          for (long i = 200000000; i; i--) __asm__ volatile(""); }
        __attribute__((noipa)) void leaf(char *pad) { spin(); }
        __attribute__((noipa)) void wide(void) { char pad[20000] = {1}; leaf(pad); }
        int main(void) { wide(); return 0; }
        """);
    sh(
        folder,
        "gcc -O1 -g -o cut cut.c; perf record --no-bpf-event -N -e cpu-clock:u --call-graph dwarf"
            + " ./cut");
    assertThat(report("--show-cuts -g folded"))
        .anyMatch(
            line ->
                line.matches("(9\\d|100)\\...% 0.00% cut \\[cut] \\[.] \\[cut: dump-exhausted]"))
        .anyMatch(line -> line.endsWith("% [cut: dump-exhausted];wide;leaf;spin (inlined)"))
        .anyMatch(line -> line.endsWith("% 0.00% cut cut [.] spin (inlined)"));
    assertThat(report("--no-inline")).noneMatch(line -> line.matches(".*(cut:|inlined).*"));
    assertThat(report("--no-children -g none -s sym,srcline,srcfile").getFirst())
        .endsWith("[.] leaf cut.c:2 cut.c");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --sort sym,colour     | unknown key 'colour'
          --sort parent         | perf's key 'parent' is not supported
          -F ,                  | --fields names no key
          -g graph,deep         | cannot use 'deep'
          --percent-limit 101   | a number from 0 to 100
          --percentage half     | absolute or relative
          -w 3,wide             | numbers up to
          -e cycles             | no event 'cycles' was recorded, only cpu-clock
          --gtk                 | perf's option --gtk is not supported
          """)
  void aBadOptionIsRefusedByName(String options, String message) throws IOException {
    made().sample(1, 70, 1, "main").save();
    Result result = run(folder, "unspool report " + options);
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains(message);
    assertThat(result.out()).isEmpty();
  }
}
