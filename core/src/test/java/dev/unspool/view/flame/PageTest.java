package dev.unspool.view.flame;

import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.testing.Tools.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the tests of the page's script, most of which drive {@link MadePages} in a browser. */
class PageTest {
  @TempDir static Path folder;

  @BeforeAll
  static void writePages() {
    new MadePages(folder).writeAll();
  }

  @Test
  void copiesOnlyTheLinesWithSamplesAndOnlyOnRequest() {
    assertThat(folder.resolve("server.html")).content().doesNotContain("starved", "server.c");
    assertThat(folder.resolve("source.html"))
        .content()
        .contains("starved")
        .doesNotContain("password");
  }

  @Test
  void itsLogicIsRight() throws IOException {
    require("node");
    assertPasses("logic.test.js", "");
  }

  @ParameterizedTest
  @ValueSource(strings = {"chromium", "firefox-esr"})
  void worksInABrowser(String browser) throws IOException {
    require("node", browser);
    assumeTrue(
        Files.exists(PROJECT.resolve("node_modules/playwright-core")),
        "playwright-core is not installed: run `npm ci`");
    assertPasses("all.test.js", browser);
  }

  private static void assertPasses(String tests, String browser) throws IOException {
    Path script = PROJECT.resolve("core/src/test/resources/dev/unspool/view/flame/" + tests);
    Result result =
        run(folder, "BROWSER=$2 node --test-reporter=tap \"$1\"", script.toRealPath(), browser);
    assertThat(result.status()).as(result.out() + result.err()).isZero();
    assertThat(result.out()).containsPattern("# pass [1-9]").contains("# fail 0");
  }
}
