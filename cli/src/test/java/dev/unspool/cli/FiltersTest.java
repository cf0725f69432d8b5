package dev.unspool.cli;

import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FiltersTest {
  @TempDir static Path folder;

  @BeforeAll
  static void make() throws IOException {
    new MadeProfile(folder, List.of("main", "f", "g", "h", "trap"))
        .process(7, "one")
        .process(8, "two")
        .sample(1, 7, 1, "main f f f g")
        .sample(1, 7, 2, "main f g f h")
        .sample(1, 8, 4, "main h")
        .sample(2, 8, 8, "main g")
        .sample(2, 8, 16, List.of("main", "h"), "trap")
        .save();
    sh(folder, "unspool merge perf.data -o merged");
  }

  private static List<String> folded(String options) {
    return sh(folder, "unspool export --threads merged " + options).lines().toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --focus '^g$'                    | main;f;f;f;g 1, main;f;g;f;h 2
          --focus '^f' --ignore '^h'       | main;f;f;f;g 1
          --hide '^f' --hide '^h'          | main;g 3, main 4
          --hide made.so                   | [hidden] 7
          --collapse-recursion             | main;f;g 1, main;f;g;f;h 2, main;h 4
          --collapse-recursion=all         | main;f;g 1, main;f;h 2, main;h 4
          --hide '^g' --collapse-recursion | main;f 1, main;f;h 2, main;h 4
          --comms two -d made.so           | main;h 4
          --max-stack 1                    | g 1, h 6
          """)
  void aRecordingAndAMergedProfileAreFilteredAlike(String options, String expected) {
    for (String input : List.of("perf.data", "merged")) {
      assertThat(folded("-e cpu-clock -i " + input + " " + options))
          .containsExactlyInAnyOrder(expected.split(", "));
    }
  }

  @Test
  void aPatternThatIsTooMuchForALongNameIsAnError() {
    assertThat(run(folder, "printf 'main;%0200000d 1' | unspool export --focus '(0|1)*x'").err())
        .startsWith("unspool: a pattern repeats a group too often");
  }

  @Test
  void patternsSeeASampledFunctionThatIsNotOnItsChain() {
    assertThat(folded("-e task-clock --focus ^trap")).containsExactly("main;h;trap 16");
    assertThat(folded("-e task-clock --ignore ^trap")).containsExactly("main;g 8");
    assertThat(folded("-e task-clock --hide ^trap")).containsExactly("main;g 8", "main;h 16");
  }

  @Test
  void aReportGivesAHiddenFunctionsCostToItsCaller() {
    assertThat(sh(folder, "unspool report -q -e cpu-clock -g none -F period,sym --hide '^[gh]'"))
        .matches("\\s*4 +\\[.] main\\s+3 +\\[.] f\\s*");
  }

  @Test
  void whatCannotBeChosenIsRefused() {
    assertThat(run(folder, "unspool report --focus '('").err()).contains("--focus (:");
    assertThat(run(folder, "unspool report -i merged --time 1,2").err()).contains("no times");
    assertThat(run(folder, "unspool script -i merged").err()).contains("holds a pprof profile");
  }
}
