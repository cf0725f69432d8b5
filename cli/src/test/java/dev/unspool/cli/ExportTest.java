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
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One made recording in each format, as that format's readers see it. */
class ExportTest {
  private static final Path SCRIPTS = PROJECT.resolve("cli/src/test/resources/dev/unspool/cli");
  private static final String FORMULA = "=1+1";
  private static final String ODD = "<[u8; 4] as 'größe', 名>";

  @TempDir static Path folder;

  /** cpu-clock has 6 ms in all, and task-clock 0.5 ms. */
  @BeforeAll
  static void record() throws IOException {
    new MadeProfile(folder, List.of("main", "work", FORMULA, ODD))
        .process(70, "server")
        .process(80, "my tool")
        .sample(1, 70, 1_000_000, "main work")
        .sample(1, 70, 2_000_000, "main work main " + FORMULA)
        .sample(1, 70, 1_000_000, "main work")
        .sample(1, 80, 2_000_000, List.of("main", ODD))
        .sample(2, 70, 500_000, "main ?")
        .save();
  }

  /** What Python prints of the JSON {@code j} that a command line gives. */
  private static String python(String line, String expression) {
    require("python3");
    return sh(
            folder,
            line
                + " | python3 -Xutf8 -c \"import csv,json,sys; j=json.load(sys.stdin); print($1)\"",
            expression)
        .strip();
  }

  private static Path viewer(String name) {
    require("node");
    Path path = PROJECT.resolve("node_modules").resolve(name);
    assumeTrue(Files.exists(path), name + " is not installed; bin/test fetches it");
    return path;
  }

  @Test
  void reportHasTheseTotals() {
    assertThat(sh(folder, "unspool report -g none | grep 'Event count'"))
        .isEqualTo("# Event count (approx.): 6000000\n# Event count (approx.): 500000\n");
  }

  @Test
  void folded() {
    Result all = run(folder, "unspool export | tee all.folded");
    assertThat(all.output())
        .isEqualTo(
            """
            [event cpu-clock];my tool;main;<[u8\\x3b 4] as 'größe', 名> 2000000
            [event cpu-clock];server;main;work 2000000
            [event cpu-clock];server;main;work;main;=1+1 2000000
            [event task-clock];server;main;[unknown] 500000
            """);
    assertThat(all.err()).contains("-e chooses one event");
    assertThat(sh(folder, "unspool export -e cpu-clock --threads id --focus work --hide =1"))
        .isEqualTo("server 70/70;main;work 2000000\nserver 70/70;main;work;main 2000000\n");
    assertThat(sh(folder, "gzip <all.folded | unspool report -g none --no-children"))
        .contains(ODD, "(approx.): 6000000\n", "(approx.): 500000\n");
  }

  @Test
  void pprofServesAsABaseline() {
    Result result =
        run(folder, "unspool export -o all.pb.gz && unspool diff all.pb.gz perf.data --absolute");
    assertThat(result.output())
        .contains("all.pb.gz, 4 samples of cpu-clock", ", 6.0 ms in all", ", 500.0 us in all", ODD)
        .doesNotContainPattern("[-+][\\d.]+ [mu]s");
    assertThat(result.err()).isEmpty();
    assertThat(run(folder, "unspool export 2>/dev/null | unspool diff - perf.data").err())
        .contains("fold both");
  }

  @Test
  void csvKeepsFormulasAsText() {
    require("python3");
    String script =
        """
        import csv, sys
        for r in csv.DictReader(sys.stdin):
            print(*(r[c] for c in "event function self total self_samples total_samples".split()), sep="|")
        """;
    assertThat(sh(folder, "unspool export --format csv | python3 -Xutf8 -c \"$1\"", script).lines())
        .containsExactly(
            "cpu-clock|work|2000000|4000000|2|3",
            "cpu-clock|'=1+1|2000000|2000000|1|1",
            "cpu-clock|" + ODD + "|2000000|2000000|1|1",
            "cpu-clock|main|0|6000000|0|4",
            "task-clock|[unknown]|500000|500000|1|1",
            "task-clock|main|0|500000|0|1");
  }

  @Test
  void json() {
    assertThat(
            python(
                "unspool export -o all.json.gz && zcat all.json.gz",
                "j['version'], [(e['name'], e['period']) for e in j['events']], [(s['event'],"
                    + " j['threads'][s['thread']]['tid'], s['samples'], s['period'],"
                    + " j['frames'][s['frames'][-1]]['functions'][0]['name']) for s in"
                    + " j['stacks']]"))
        .isEqualTo(
            "1 [('cpu-clock', 6000000), ('task-clock', 500000)] [(0, 70, 2, 2000000, 'work'),"
                + " (0, 70, 1, 2000000, '=1+1'), (0, 80, 1, 2000000, \""
                + ODD
                + "\"),"
                + " (1, 70, 1, 500000, None)]");
  }

  /** Scripts depend on these members. */
  @Test
  void jsonOfVersion1() {
    write(
        folder,
        "one.txt",
        "app 7/8 1.000000: 5 cycles:\n\t            1234 f+0x4 (/bin/app)\n  a.c:3\n");
    assertThat(sh(folder, "unspool export -i one.txt --format json"))
        .isEqualTo(
            """
            {
              "version": 1,
              "source": "one.txt",
              "events": [
                {"name": "cycles", "unit": "count", "samples": 1, "period": 5}
              ],
              "stacks": [
                {"event": 0, "thread": 0, "samples": 1, "period": 5, "end": "chain-end", "frames": [0]}
              ],
              "threads": [
                {"comm": "app", "pid": 7, "tid": 8, "host": null}
              ],
              "frames": [
                {"binary": 0, "address": "0x1234", "origin": "sampled", \
            "functions": [{"name": "f", "file": "a.c", "line": 3}]}
              ],
              "binaries": [
                {"path": "/bin/app", "build_id": null}
              ]
            }
            """);
  }

  @Test
  void speedscopeReadsItsFormatAndFoldedStacks() {
    String read = "node $1/read-speedscope.js $2 ";
    Path speedscope = viewer("speedscope");
    assertThat(
            sh(
                    folder,
                    "unspool export -o a.speedscope.json && " + read + "a.speedscope.json",
                    SCRIPTS,
                    speedscope)
                .lines())
        .containsExactly(
            "server 70/70 (cpu-clock)\tnanoseconds\t4000000",
            "\tmain\t0",
            "\twork\t2000000",
            "\t=1+1\t2000000",
            "my tool 80/80 (cpu-clock)\tnanoseconds\t2000000",
            "\tmain\t0",
            "\t" + ODD + "\t2000000",
            "server 70/70 (task-clock)\tnanoseconds\t500000",
            "\tmain\t0",
            "\t[unknown]\t500000");
    assertThat(
            sh(
                folder,
                "unspool export -e cpu-clock -o a.folded && " + read + "a.folded",
                SCRIPTS,
                speedscope))
        .startsWith("a.folded\tnone\t6000000\n");
  }

  @Test
  void firefoxFollowsItsSchemaWithAndWithoutTimes() {
    require("python3");
    String check = " --format firefox -o f.json && python3 $1/check-firefox.py f.json";
    assertThat(sh(folder, "unspool export" + check, SCRIPTS).lines())
        .containsExactly(
            "server (cpu-clock)\ttracing-ms\t4.000000",
            "my tool (cpu-clock)\ttracing-ms\t2.000000",
            "server (task-clock)\ttracing-ms\t0.500000");
    assertThat(sh(folder, "printf 'a;b_[i];c_[k] 7\\na 2\\n' | unspool export" + check, SCRIPTS))
        .isEqualTo("samples\tsamples\t9.000000\n");
  }

  @Test
  void firefoxsOwnReaderShowsTheSameCosts() {
    Path reader = viewer("@firefox-devtools/profiler-cli").resolve("dist/profiler-cli.js");
    assumeTrue(Subject.number("v(\\d+)", sh(folder, "node -v")) >= 20, "node is older than 20");
    String ask = "node " + reader;
    assertThat(
            python(
                "unspool export -e cpu-clock --threads merged -o p.firefox.json.gz && (trap '"
                    + (ask + " stop >&2' EXIT; " + ask + " load p.firefox.json.gz >&2; ")
                    + (ask + " thread functions --thread t-0 --json)"),
                "sorted((f['name'], f['selfSamples'], f['totalSamples']) for f in j['functions'])"))
        .isEqualTo("[(\"" + ODD + "\", 2, 2), ('=1+1', 2, 2), ('main', 0, 6), ('work', 2, 4)]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "--format svg -o out;--format svg: folded|",
        "-o out;the name out tells no format",
        "--format csv -o out --threads all;--threads all: id, name or merged is due",
        "--format csv -o out --focus nothing;no samples to export: perf.data has none that pass"
            + " --focus",
        "--format folded -o ./perf.data;-o ./perf.data would replace the input",
        "--format json -o /dev/full;cannot write /dev/full: No space left"
      })
  void aFailureLeavesNoFile(String options, String message) {
    Result result = run(folder, "unspool export " + options);
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains(message);
    assertThat(folder.resolve("out")).doesNotExist();
  }
}
