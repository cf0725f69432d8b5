package dev.unspool.cli;

import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * On a processor with two types of core, {@code cycles} is two events in a file and one to users.
 */
class HybridTest {
  @TempDir Path folder;

  @BeforeEach
  void record() throws IOException {
    new MadeProfile(folder, List.of("main", "fast", "slow"))
        .events("cpu_atom/cycles/u", "cpu_core/cycles/u")
        .process(7, "app")
        .sample(1, 7, 100, "main slow")
        .sample(2, 7, 900, "main fast")
        .sample(2, 7, 50, "main slow")
        .save();
  }

  @Test
  void viewsShowOneEventAndItsPlainNameChoosesIt() {
    sh(folder, "unspool merge perf.data -o merged.pb.gz; unspool script > script.txt");
    for (String options :
        List.of("", "-e cycles", "-e cycles:u -i merged.pb.gz", "-e cycles -i script.txt")) {
      assertThat(sh(folder, "unspool export " + options))
          .isEqualTo("app;main;fast 900\napp;main;slow 150\n");
    }
    assertThat(sh(folder, "unspool flame -o a.svg; cat a.svg")).contains("3 samples of cycles:u,");
    assertThat(sh(folder, "unspool diff perf.data merged.pb.gz")).containsOnlyOnce("# Old: ");
  }

  @Test
  void oneTypeOfCoreKeepsItsName() {
    assertThat(sh(folder, "unspool export --format csv -e cpu_atom"))
        .contains("\ncpu_atom/cycles/u,slow,100,100,")
        .doesNotContain("fast");
  }

  @Test
  void perfsLayoutsKeepThemApart() {
    assertThat(sh(folder, "unspool report -e cycles"))
        .contains("of event 'cpu_atom/cycles/u'", "of event 'cpu_core/cycles/u'");
  }
}
