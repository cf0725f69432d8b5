package dev.unspool.view.flame;

import static dev.unspool.profile.AggregateBuilder.NONE;
import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.write;
import static dev.unspool.view.flame.MadeStacks.names;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.base.TreePath;
import dev.unspool.base.WholeFile;
import dev.unspool.profile.Aggregate;
import dev.unspool.stack.End;
import dev.unspool.testing.Tools.Result;
import dev.unspool.view.annotate.Sources;
import dev.unspool.view.diff.Comparison;
import dev.unspool.view.diff.Matching;
import dev.unspool.view.diff.Pairing;
import dev.unspool.view.diff.Scale;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writes pages, which page.test.js then drives in Chromium. */
class PageTest {
  private static final String SOURCE =
      """
      void parse(void) {
        if (nested) parse_more();

        if (starved) read();
        while (peek() < '>') next();
      }
      char peek(void) { return *at; }

      const char *password = "far from any sample";
      """;

  @TempDir Path folder;

  @Test
  void copiesOnlyTheLinesWithSamplesAndOnlyOnRequest() throws IOException {
    writeServer();
    assertThat(folder.resolve("server.html")).content().doesNotContain("starved", "server.c");
    assertThat(folder.resolve("source.html"))
        .content()
        .contains("starved")
        .doesNotContain("password");
  }

  @Test
  void worksInABrowser() throws IOException {
    require("node", "chromium");
    assumeTrue(
        Files.exists(PROJECT.resolve("node_modules/playwright-core")),
        "playwright-core is not installed: run `npm ci`");
    writeServer();
    writeChange(Scale.SHARES, "shares");
    writeChange(Scale.ABSOLUTE, "absolute");
    writeFleet();
    writeLarge();
    Path script = PROJECT.resolve("core/src/test/resources/dev/unspool/view/flame/page.test.js");
    Result result = run(folder, "node --test --test-reporter=tap \"$1\"", script.toRealPath());
    assertThat(result.status()).as(result.out() + result.err()).isZero();
    assertThat(result.out()).containsPattern("# pass [1-9]\\d").contains("# fail 0");
  }

  private void writeServer() {
    Aggregate server = MadeStacks.server();
    write(folder, "server.c", SOURCE);
    save("server", Page.of(MadeStacks.HOSTILE, server, names(server), null));
    SourceLines lines = new SourceLines(new Sources(TreePath.ROOT, List.of(folder.toString())));
    save("source", Page.of("source", server, names(server), lines));
  }

  /** Like a merged profile, it knows its threads only by name. */
  private void writeFleet() {
    MadeStacks made = new MadeStacks("fleet");
    made.run(50, made.builder.task(NONE, NONE, "server", "web1"), End.ROOT, "main;parse");
    made.run(30, made.builder.task(NONE, NONE, "cron", "web1"), End.ROOT, "main;sweep");
    made.run(20, made.builder.task(NONE, NONE, "cron", "web2"), End.ROOT, "main;sweep");
    Aggregate fleet = made.builder.build();
    save("fleet", Page.of("fleet", fleet, names(fleet), null));
  }

  /** With what the text of diff makes of each function, for the page must say the same. */
  private void writeChange(Scale scale, String name) {
    Random random = new Random(7);
    MadeStacks old = new MadeStacks("old");
    MadeStacks now = new MadeStacks("new");
    old.run(4000, 1000, old.stack("main;vanished"));
    old.run(6000, 1000, old.stack("main;slower.isra.0"));
    now.run(8000, 1000, now.stack("main;slower.constprop.1"));
    now.run(2000, 1000, now.stack("main;fresh"));
    for (int i = 0; i < 60; i++) { // changes on both sides of the threshold, with unequal periods
      old.run(100, 500 + random.nextInt(1000), old.stack("main;rest;f" + i));
      now.run(100, 500 + random.nextInt(1000), now.stack("main;rest;f" + i));
    }
    Aggregate before = old.builder.build();
    Aggregate after = now.builder.build();
    Matching matching = new Matching(names(before), names(after));
    Pairing pairing = new Pairing(matching.before(before), matching.after(after));
    Comparison comparison = new Comparison(pairing.pairs().getFirst(), scale, 0);
    save(name, Page.ofChange(List.of(comparison)));
    StringBuilder verdicts = new StringBuilder();
    for (Comparison.Row row : comparison.rows()) {
      verdicts.append(
          row.function() + " " + row.self().isReal() + " " + row.total().isReal() + "\n");
    }
    write(folder, name + ".txt", verdicts.toString());
  }

  /** Half of it is 200,000 distinct stacks, and half is one stack of 20,000 frames. */
  private void writeLarge() {
    MadeStacks made = new MadeStacks("large");
    int[] frames = new int[60];
    for (int i = 0; i < frames.length; i++) {
      frames[i] = made.builder.frame("f" + i);
    }
    int wide = made.stack("wide");
    for (int i = 0; i < 200_000; i++) {
      int stack = wide;
      for (int digits = i, level = 0; level < 6; digits /= 10, level++) {
        stack = made.builder.push(stack, frames[10 * level + digits % 10]);
      }
      made.run(1, 1000, stack);
    }
    made.run(1, 200_000_000, made.stack("descend;".repeat(19_999) + "bottom"));
    Aggregate large = made.builder.build();
    save("large", Page.of("large", large, names(large), null));
  }

  private void save(String name, Page page) {
    WholeFile.write(folder.resolve(name + ".html").toString(), page::write);
  }
}
