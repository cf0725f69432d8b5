package dev.unspool.cli;

import static dev.unspool.cli.Routes.PROGRAMS;
import static dev.unspool.cli.Subject.RECORD;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Language frames outlive their process in every form of a recording. */
class StoredLanguageFramesTest {
  private static final String JAVA = " -- $JAVA_HOME/bin/java -XX:+UseSerialGC Routes ";
  private static final String CALLS = "Routes.travel;Routes.route_native_1;Routes.route_native_2";
  private static final Path STORED = PROGRAMS.resolve("language-frames-1.data");

  @TempDir Path folder;

  private void compile() {
    assumeTrue(System.getProperty("os.arch").equals("amd64"), "needs x86-64");
    sh(folder, "$JAVA_HOME/bin/javac -d . $1/Routes.java", PROGRAMS);
  }

  private String folded(Object input) {
    return sh(folder, "unspool export --format folded -i $1", input);
  }

  @Test
  void aPipeHasThem() {
    compile();
    sh(folder, RECORD + "-g -o -" + JAVA + "200 piped | cat >piped");
    assertThat(sh(folder, "cat piped | unspool export --format folded -i -")).contains(CALLS);
  }

  @Test
  void theFileOfAKilledRecorderHasThem() {
    compile();
    run(
        folder,
        RECORD
            + "-g"
            + JAVA
            + "200 perf.data 2>/dev/null & until grep -qs route_native_2 perf.data; do sleep 0.02; done;"
            + " kill -9 $!");
    assertThat(folded("perf.data")).contains(CALLS);
  }

  @Test
  void eachFileOfASeriesHasThem() {
    compile();
    sh(folder, RECORD + "-g --switch-output=100K" + JAVA + "1500");
    List<String> named =
        sh(folder, "ls perf.data.*")
            .lines()
            .map(this::folded)
            .filter(text -> text.contains("Deflater"))
            .toList();
    assertThat(named).hasSizeGreaterThan(1).noneMatch(text -> text.contains("[java]"));
  }

  @Test
  void keptStacksHaveThemBeforeAndAfterTrimming() throws IOException {
    compile();
    sh(folder, RECORD + "-g -F 500 --keep-stacks" + JAVA + "400 perf.data; unspool trim -o small");
    Routes.assertTrue(Routes.samplesOf(folder.resolve("perf.data")), 0.8);
    String stacks = "unspool script -F ip,sym,end,origin -i $1";
    assertThat(sh(folder, stacks, "small")).isEqualTo(sh(folder, stacks, "perf.data"));
    assertThat(sh(folder, "unspool stacks --explain 20")).contains("#0 pc");
  }

  @Test
  void aMethodIsOneRowWithItsOwnSelfWhetherOrNotItWasInlined() {
    sh(folder, "cp $1 perf.data", STORED);
    assertThat(sh(folder, "unspool script -F ip,sym"))
        .containsPattern("Routes.route.* \\(inlined\\)");
    String methods =
        " --stdio -g none -n -s sym -d '[java]' | awk '/\\[.\\]/ { print $(NF - 2), $NF }' | sort";
    String leaves = "unspool export --format json | python3 -c \"$1\" | sort";
    String count =
        """
        import collections, json, sys
        profile, selves = json.load(sys.stdin), collections.Counter()
        for stack in profile["stacks"]:
            selves[profile["frames"][stack["frames"][-1]]["functions"][-1]["name"]] += stack["samples"]
        for name, samples in selves.items(): print(samples, name)
        """;
    assertThat(
            sh(folder, "unspool report --no-children" + methods)
                .lines()
                .filter(row -> row.contains("Routes.route")))
        .isNotEmpty()
        .isSubsetOf(sh(folder, leaves, count).lines().toList());
    assertThat(sh(folder, "unspool report --children" + methods)).doesNotContain("(inlined)");
  }

  @Test
  void version1StaysReadable() {
    assertThat(sh(folder, "unspool script -F ip,sym,dso,srcline,end -i $1", STORED))
        .containsPattern("Routes.route_native_3 \\(\\[java]\\)\\s+Routes.java:32")
        .containsPattern("Routes.route_native_3\\s+Routes.java:29 \\(inlined\\)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "unspool merge -o out $1 $1",
        "unspool archive -i $1 -o out",
        "unspool trim -z -i $1 -o out",
        "unspool trim -i $1 -o - >out",
        "unspool export --format pprof -i $1 -o out",
        "unspool script -i $1 >out"
      })
  void whatIsMadeOfARecordingHasThem(String command) {
    sh(folder, command, STORED);
    assertThat(folded("out")).contains(CALLS);
  }

  @Test
  void annotateListsAMethodInAllItsTiersAndInlinedCopies() {
    assertThat(
            sh(folder, "unspool annotate -i $1 --source-dir $2 route_native_3", STORED, PROGRAMS))
        .contains("# Routes.route_native_3 in [java]", "Samples: 40 ")
        .containsPattern("2.50% +29 +DEFLATER.reset")
        .containsPattern("97.50% +32 +return DEFLATER.deflate");
  }

  @Test
  void perfReadsEverySample() {
    require("perf");
    String times = " script -F time -i $1";
    assertThat(sh(folder, "perf" + times + " -f", STORED))
        .isEqualTo(sh(folder, "unspool" + times, STORED));
    assertThat(sh(folder, "perf report -f --stdio -g none -s dso -i $1", STORED))
        .contains("[java]");
  }
}
