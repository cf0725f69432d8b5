package dev.unspool.cli;

import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WalkThroughTest {
  @Test
  void itsCommandsLeadToTheFix(@TempDir Path folder) {
    require("cc");
    String line =
        "ln -s $1/examples .; grep -E '^    (cp|sed|unspool) ' $1/docs/walk-through.md | HOME=$PWD sh -e";
    assertThat(sh(folder, line, PROJECT))
        .contains("hottest functions", "to_lower_case (inlined)")
        .containsPattern("100.00% .* 19 +for ")
        .containsPattern("\\* +\\((gone|-9.*)\\) +to_lower_case");
  }
}
