package dev.unspool.cli;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.testing.Tools.Result;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a recording keeps to, and what is refused because it could not be kept to. */
class RecordLimitsTest {
  @TempDir Path folder;

  @Test
  void aSizeOfDumpThatIsGivenHoldsForAShallowEvent() {
    sh(
        folder,
        "unspool record -N --keep-stacks -e cpu-clock/max-stack=3/u --call-graph dwarf,50000 true");
    assertThat(sh(folder, "unspool evlist -v")).contains("sample_stack_user: 50000");
  }

  @Test
  void theNamesOfAJitdumpOutliveItsFile() {
    require("node");
    String script =
        "function spin() { let n = 0; for (let i = 0; i < 3e8; i++) n ^= i; return n }; spin()";
    sh(folder, "unspool record -N -g node --perf-prof -e \"$1\" && rm jit-*.dump", script);
    assertThat(sh(folder, "unspool script -G -F ip,sym")).containsPattern("JS:.spin");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          record -N -g -e '{cpu-clock,task-clock/max-stack=2/}:S' true                | only the leader
          run -N --switch-output=1s true                                              | sums up one file
          run -N -o /dev/null true                                                    | must name a file
          record -N -e cpu-clock,page-faults true && unspool report --merge-events    | time and counts
          """)
  void whatWouldGiveAFalseResultIsRefused(String line, String reason) {
    Result result = run(folder, "unspool " + line);
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains(reason);
  }
}
