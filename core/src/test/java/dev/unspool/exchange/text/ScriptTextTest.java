package dev.unspool.exchange.text;

import static dev.unspool.exchange.text.Texts.folded;
import static dev.unspool.exchange.text.Texts.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unspool.exchange.Format;
import dev.unspool.exchange.ThreadGrouping;
import dev.unspool.profile.AggregateBuilder;
import dev.unspool.profile.Profile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The corners of perf script's text. ExportTest tries the layouts with perf itself. */
class ScriptTextTest {
  private static final String HEAD = "app 7 1.000000: 5 cycles:\n";
  private static final String FRAME = "\t            1234 f+0x4 (/bin/app)\n";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "app 70  12.000001:    1001 cycles:ppp:|app 70/70 -1 cycles:ppp 1001",
        "app 70/71 [003] 12.000001002: 9 cpu/event=0x3c/u:|app 70/71 3 cpu/event=0x3c/u 9",
        "Pool: [1] 12 70 [000] 12.000001: cpu-clock:|Pool: [1] 12 70/70 0 cpu-clock 1",
        "1234 70 12.000001: 5 e:|1234 70/70 -1 e 5",
        ":-1    -1 [001] 12.000001: 5 e:|:-1 -1/-1 1 e 5",
        "app 70 K  2024-05-06 07:08:09.000001 12.000001: 5 e:|app 70/70 -1 e 5",
        "app 70 [001] 12.000001: sched:sched_switch: a=1 ==> b=2|app 70/70 1 sched:sched_switch 1",
        "app    70 cycles:|app 70/70 -1 cycles 1",
        "worker 12    70       1001 cycles:|worker 12 70/70 -1 cycles 1001",
        "worker 12       1001|worker 12 -1/-1 -1 samples 1001",
        "#hash 70 12.000001: 5 e:|#hash 70/70 -1 e 5"
      })
  void headlines(String line, String expected) {
    Profile profile = read(line + "\n" + FRAME).profile();
    Profile.Labels is = profile.labels(0);
    assertThat(
            "%s %d/%d %d %s %d"
                .formatted(
                    is.task().comm(),
                    is.task().pid(),
                    is.task().tid(),
                    is.cpu(),
                    is.metric().name(),
                    profile.period(0)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "f+0x10 (/bin/app)|f|/bin/app",
        "f (/bin/app+0x1234)|f|/bin/app",
        "f+0x10 (/opt/my app (v2)/app (deleted))|f|/opt/my app (v2)/app (deleted)",
        "(anonymous namespace)::g(void (*)(int)) const+0x1 (app)|(anonymous namespace)::g(void"
            + " (*)(int)) const|app",
        "JS:*run (/srv/a.js:3)+0x10 (/tmp/perf-7.map)|JS:*run (/srv/a.js:3)|/tmp/perf-7.map",
        "JS:*run (/srv/a.js:3)+0x10|JS:*run (/srv/a.js:3)|[unknown]",
        "RegExp: a (b) (/tmp/perf-7.map)|RegExp: a (b)|/tmp/perf-7.map",
        "operator+ (/bin/app) table|operator+|/bin/app",
        "[unknown] ([kernel.kallsyms])|[unknown]|[kernel.kallsyms]",
        "(/bin/app)|[unknown]|/bin/app"
      })
  void frames(String text, String function, String binary) {
    var all = read(HEAD + "\t            1234 " + text + "\n").build();
    var at = all.names(null, true).of(all.profile().leaf(0));
    assertThat(at.function() + " in " + at.binary().name()).isEqualTo(function + " in " + binary);
  }

  @Test
  void inlinedFunctionsAndLinesJoinTheirFrame() {
    String text =
        HEAD
            + "\t            1234 inner+0x4\n  a.h:3 (inlined)\n"
            + "\t            1234 host+0x4 (/bin/app)\n  a.c:9\n"
            + "\t            2000 renamed+0x1 (inlined)\n  ??:0\n"
            + "\t            3000 main+0x1 (/bin/app)\n  app[3000]\n"
            + " ABI:2    AX:0x1\n";
    assertThat(read(text).warnings()).isEmpty();
    assertThat(folded(read(text))).isEqualTo("app 7/7;main;renamed;host;inner 5\n");
    assertThat(Texts.write(read(text), Format.JSON, ThreadGrouping.ID))
        .contains(
            "[{\"name\": \"host\", \"file\": \"a.c\", \"line\": 9},"
                + " {\"name\": \"inner\", \"file\": \"a.h\", \"line\": 3}]");
  }

  @Test
  void aSampleWithAnEmptyChainCountsAndOtherRecordsDoNot() {
    String text =
        HEAD
            + "\n"
            + "app 7 1.000001: PERF_RECORD_NAMESPACES 7/7 - nr_namespaces: 7\n"
            + "\t\t[0/net: 4/0x1]\n"
            + "PERF_RECORD_FINISHED_ROUND\n"
            + (HEAD + FRAME);
    assertThat(folded(read(text))).isEqualTo("app 7/7;[unknown] 5\napp 7/7;f 5\n");
    assertThat(read(text).warnings()).isEmpty();
  }

  @Test
  void perfsOwnComplaintsArePassedOverAloud() {
    String text =
        HEAD + FRAME + "\nWarning:\nProcessed 9 events and lost 1 chunks!\n" + HEAD + FRAME;
    assertThat(folded(read(text))).isEqualTo("app 7/7;f 10\n");
    assertThat(read(text).warnings())
        .containsExactly(
            "line 4 (\"Warning:\") is no part of a sample and was passed over, like 1 more");
  }

  @Test
  void framesAreNeverGivenToTheSampleBeforeADamagedLine() {
    assertThatThrownBy(() -> read(HEAD + FRAME + "\napp 7 1.00 cycles\n" + FRAME))
        .hasMessageStartingWith("line 4 (\"app 7 1.00 cycles\") is followed by frames at line 5");
    assertThatThrownBy(() -> read(HEAD + FRAME + "\t    zz g\n" + FRAME))
        .hasMessageStartingWith("line 3 (\"zz g\")");
  }

  @Test
  void chainsWithoutHeadlinesEndAtBlankLines() {
    String text = "My title\n\n" + FRAME + FRAME + "\n\n" + FRAME + "\n";
    assertThat(folded(read(text))).isEqualTo("f 1\nf;f 1\n");
    assertThat(read(text).warnings().getFirst()).startsWith("line 1 (");
  }

  @Test
  void textWhoseStartWasCutOffLosesOnlyThatSample() {
    String text = FRAME + "\n" + HEAD + FRAME;
    assertThat(folded(read(text))).isEqualTo("app 7/7;f 5\n");
    assertThat(read(text).warnings().getFirst()).startsWith("line 1 (");
  }

  @Test
  void simpleperfsOlderTextHasTabsAndUnpaddedMicroseconds() {
    String sample =
        """
        my shop\t42 [001] %s:\t\t1000 task-clock:u:
        ffffffc000081000\tread ([kernel.kallsyms])
                b3ce1000\tmain (unknown)

        """;
    AggregateBuilder read =
        read(
            sample.formatted("500.998100")
                + sample.formatted("501.0")
                + sample.formatted("501.12"));
    assertThat(folded(read)).isEqualTo("my shop 42/42;main;read 3000\n");
    assertThat(read.warnings()).isEmpty();
    assertThat(read.profile().timeline().end(2)).isEqualTo(501_000_012_000L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "cc1 7 1.000000: 5 cycles:~12 RegExp: a (/tmp/perf-7.map)~a.js:3~ab main|main;RegExp: a 5",
        "cc1 7 1.000000: 5 cycles:~12 f+0x4~ab main+0x8|main;f 5",
        "cc1 7 1.000000: 4005 main|main 1",
        "cc1 7 5 cycles:u:~12 f (/bin/cc1)|f 5",
        "\tcc1\t7\t5\tcycles:u:\t12\tf\t(/bin/cc1)|f 5"
      },
      ignoreLeadingAndTrailingWhitespace = false)
  void pastedTextHasLostItsPadding(String lines, String stack) {
    AggregateBuilder read = read(lines.replace('~', '\n') + "\n");
    assertThat(folded(read)).isEqualTo("cc1 7/7;" + stack + "\n");
    assertThat(read.warnings()).isEmpty();
  }
}
