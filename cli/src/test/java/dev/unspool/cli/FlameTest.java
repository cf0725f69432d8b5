package dev.unspool.cli;

import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.testing.Tools.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command lines. PageTest and PictureTest look into what they write. */
class FlameTest {
  @TempDir Path folder;

  private void record() throws IOException {
    new MadeProfile(folder, List.of("main", "parse", "emit"))
        .process(7, "tool")
        .sample(1, 7, 3_000_000, "main parse")
        .sample(1, 7, 5_000_000, "main emit")
        .sample(1, 7, 2_000_000, "main " + MadeProfile.NAMELESS)
        .sample(2, 7, 400, "main")
        .save();
  }

  /** A shell that loops, runs the compiler some times, and then becomes another program. */
  @Test
  void thePageOfManyProcessesAgreesWithReport() {
    require("gcc", "node", "chromium");
    assumeTrue(
        Files.exists(PROJECT.resolve("node_modules/playwright-core")),
        "playwright-core is not installed: run `npm ci`");
    write(folder, "a.c", "int main(void) { for (volatile int i = 0; i < 30000000; i++); }");
    sh(
        folder,
        "unspool record -g -e cpu-clock -- bash -c \"$1\"",
        "for ((i = 0; i < 20000; i++)); do :; done; for i in {1..8}; do gcc a.c -o spin; done;"
            + " exec ./spin");
    assertThat(run(folder, "unspool flame").err()).contains("wrote flame.html");
    String report =
        "unspool report --no-children -g none -F sample,$1 | grep '^ *[0-9]' | tr -s ' '";
    List<String> byBinary = sh(folder, report, "comm,dso").lines().map(String::strip).toList();
    Stream<String> byCommand =
        sh(folder, report, "comm")
            .lines()
            .map(String::strip)
            .filter(row -> row.matches(".* (bash|spin|cc1)"));
    Path script = PROJECT.resolve("core/src/test/resources/dev/unspool/view/flame/commands.js");
    assertThat(byBinary).hasSizeGreaterThan(8).anyMatch(row -> row.endsWith(" spin spin"));
    assertThat(sh(folder, "node \"$1\" flame bash spin cc1", script).lines())
        .containsExactlyInAnyOrderElementsOf(Stream.concat(byBinary.stream(), byCommand).toList());
  }

  @Test
  void aPictureFollowsTheFiltersAndSaysWhichEventItShows() throws IOException {
    record();
    assertThat(run(folder, "unspool flame --ignore emit -o a.svg").err())
        .contains("wrote a.svg of cpu-clock", "-e chooses");
    assertThat(folder.resolve("a.svg"))
        .content()
        .contains("parse (3.0 ms, 60.0%)")
        .doesNotContain("emit");
  }

  @Test
  void drawsFoldedStacksFromAPipeToAPipe() {
    assertThat(sh(folder, "echo 'main;spin_here 3' | unspool flame -o -"))
        .startsWith("<!doctype html>")
        .contains("\"spin_here\"")
        .endsWith("</html>\n");
  }

  @Test
  void diffDrawsItsPageEvenWhenItsCheckFails() {
    write(folder, "old", "main;left_us 900\nmain;stays 900\n");
    write(folder, "new", "main;stays 900\n");
    Result result = run(folder, "unspool diff old new --fail-above 5 -o change.html");
    assertThat(result.status()).isEqualTo(2);
    assertThat(folder.resolve("change.html")).content().contains("\"left_us\"");
    assertThat(sh(folder, "unspool diff old new -o -"))
        .startsWith("<!doctype html>")
        .endsWith("</html>\n");
  }

  @Test
  void refusesWhatWouldBeLostOrEmpty() {
    write(folder, "a", "main 1\n");
    assertThat(run(folder, "unspool flame -o a").err()).contains("written as .html or .svg");
    assertThat(run(folder, "unspool diff a a -o 1").err()).contains("the name of a page");
    assertThat(run(folder, "unspool flame -i a --focus absent").err()).contains("no samples");
    assertThat(folder.toFile().list()).containsExactly("a");
    assertThat(folder.resolve("a")).hasContent("main 1");
  }
}
