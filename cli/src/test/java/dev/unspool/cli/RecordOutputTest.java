package dev.unspool.cli;

import static dev.unspool.cli.Subject.RECORD;
import static dev.unspool.cli.Subject.ROOT;
import static dev.unspool.cli.Subject.number;
import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.perfdata.EventCost;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.PerfData;
import dev.unspool.testing.Tools.Result;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The file that the recorder leaves, however the recording ends. */
class RecordOutputTest {
  private static final String WHOLE = "burn spin descend descend" + ROOT;

  /** Starts a recorder, and waits until it has written some samples. */
  private static final String UNDER_WAY =
      "rm -f perf.data; "
          + RECORD
          + "-g -e cpu-clock/name=tick/u sh -c 'echo $$ >pid; exec ./subject deep 2 60000' & until"
          + " [ -n \"$(find . -name perf.data -size +20k)\" ] || ! kill -0 $!; do sleep 0.05; done;"
          + " ";

  @TempDir static Path folder;

  @BeforeAll
  static void build() {
    Subject.build(folder);
  }

  private static void holdsWholeStacks(String script, int least) {
    assertThat(Stacks.startingIn("burn", Stacks.printedBy(script, folder)))
        .hasSizeGreaterThanOrEqualTo(least)
        .allMatch(stack -> stack.matches(WHOLE));
  }

  @ParameterizedTest
  @CsvSource({"-o out,", "-z -o out,", "-o -, >out", "-z -o -, >out"})
  void perfReadsEveryForm(String options, String redirection) {
    String line =
        RECORD
            + "-g "
            + options
            + " ./subject deep 2 100 "
            + (redirection == null ? "" : redirection);
    Result result = run(folder, line);
    assertThat(result.err())
        .containsPattern(
            "Captured and wrote [\\d.]+ MB \\S+ \\(\\d+ samples\\), 0 lost, [\\d.]+% of the stacks"
                + " whole");
    assertThat(sh(folder, "perf script -i out -G").lines())
        .hasSize((int) number("(\\d+) samples", result.err()));
    holdsWholeStacks("perf script -i out", 50);
    holdsWholeStacks("unspool script -i out", 50);
  }

  @ParameterizedTest
  @CsvSource({"-g, 1", "--keep-stacks, 0"})
  void stackBytesAreStoredOnlyOnRequest(String option, int grepStatus) {
    sh(folder, "SECRET=swordfish " + RECORD + option + " ./subject deep 2 50");
    assertThat(run(folder, "grep -q swordfish perf.data").status()).isEqualTo(grepStatus);
  }

  @Test
  void aDescriptorsFileIsNotOverwritten() {
    String line = "echo earlier >kept; " + RECORD + "-o /dev/fd/3 true 3>>kept && head -c 16 kept";
    assertThat(sh(folder, line)).isEqualTo("earlier\nPERFILE2");
  }

  @Test
  void theEarlierRecordingSurvives() {
    sh(folder, "echo earlier >perf.data");
    assertThat(run(folder, RECORD + "./absent").err()).contains("./absent: No such file");
    assertThat(
            sh(
                folder,
                "umask 0; " + RECORD + "true; cat perf.data.old; stat -c %a perf.data; ls -A"))
        .startsWith("earlier\n600\n")
        .doesNotContain(".unspool");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -o nowhere/perf.data     | nowhere/perf.data: No such file
          -e nonesuch:u            | event 'nonesuch:u': there is no such event
          -e cpu-clock/branch_type=any/u | Branch stacks need a hardware event
          --call-graph dwarf,70000 | from 1 to 65528
          -F 9 -c 9                | exclude each other
          -m 3X                    | a size such as
          -p 999999999             | no process or thread 999999999
          --kcore                  | --kcore is not supported
          --switch-output=1M -o -  | needs a regular file
          --switch-output=1M -o /dev/fd/3 3>three | needs a regular file
          """)
  void aRefusalComesBeforeTheCommandStarts(String options, String cause) {
    Result result = run(folder, RECORD + options + " echo started");
    assertThat(result.status()).isOne();
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains(cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"INT", "TERM"})
  void aSignalGivesAWholeFileAndEndsTheCommand(String signal) {
    Result result = run(folder, UNDER_WAY + "kill -$1 $!; wait $!", signal);
    assertThat(result.status()).isEqualTo(143);
    assertThat(folder.resolve("/proc/" + sh(folder, "cat pid").strip())).doesNotExist();
    assertThat(sh(folder, "perf buildid-list")).contains("/subject");
    holdsWholeStacks("perf script", 50);
  }

  @Test
  void aKilledRecordersFileKeepsItsDescriptions() {
    sh(folder, UNDER_WAY + "kill -KILL $! $(cat pid)");
    Result result = run(folder, "unspool script -F event,ip,sym,end");
    assertThat(result.err()).contains("unfinished");
    assertThat(result.out()).contains("tick: end=root");
    assertThat(PerfData.open(folder + "/perf.data").header().text(Feature.ARCH))
        .isEqualTo(sh(folder, "uname -m").strip());
    holdsWholeStacks("unspool script", 50);
  }

  @Test
  void aWriteThatFailsLeavesAReadableFile() {
    Result result = run(folder, "ulimit -f 40; " + RECORD + "-g ./subject deep 2 60000");
    assertThat(result.status()).isOne();
    assertThat(result.err()).contains("perf.data: File too large", "The command was terminated");
    holdsWholeStacks("unspool script", 100);
  }

  @Test
  void everySampleIsKeptOrCountedAsLost() {
    String said =
        sh(folder, RECORD + "-e page-faults:u -c 1 -m 128K -g ./subject fault 20000 2>&1");
    long lost = number("(\\d+) lost", said);
    assertThat(lost).isPositive();
    assertThat(lost + number("(\\d+) samples", said)).isBetween(20000L, 20200L);
    assertThat(said).contains("ring of 128 KB full");
    assertThat(
            sh(
                folder,
                "perf script --show-lost-events | awk '/PERF_RECORD_LOST/ { n += $NF } END { print"
                    + " n }'"))
        .isEqualTo(lost + "\n");
  }

  @Test
  void eachRotatedFileStandsAlone() {
    String said =
        sh(
            folder,
            RECORD
                + "-g --switch-output=100ms --switch-max-files 3 -o part ./subject deep 2 900"
                + " 2>&1");
    List<String> files = sh(folder, "ls part*").lines().toList();
    assertThat(said.lines().filter(line -> line.contains("wrote part.")).count()).isGreaterThan(2);
    assertThat(said).containsPattern("MB part\\.<timestamp> \\(\\d+ samples\\), in \\d+ files, ");
    assertThat(files).hasSize(3);
    holdsWholeStacks("perf script -i " + files.getFirst(), 1);
  }

  @Test
  void aRecordingOfFormatVersion1StaysReadable() {
    Path file = PROJECT.resolve("cli/src/test/resources/dev/unspool/cli/version-1.data");
    String text = sh(folder, "unspool script -i $1 -F event,ip,sym,end,origin", file);
    // A return address is printed as the byte before it; 17e1b, which a signal interrupted, is not.
    assertThat(
            text.replaceAll("\\s*\t *| \\[unknown]| table", " ")
                .replaceAll(" +", " ")
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty()))
        .containsExactly(
            "all: end=root 161b sampled 165f 1a53 314f 1510",
            "two: end=max-stack 161b sampled 165f",
            "all: end=root 161b sampled 885f 17e1b 87f1 167d 1a53 314f 1510",
            "two: end=max-stack 161b sampled 885f",
            "all: end=dump-exhausted 161b sampled 1645",
            "two: end=max-stack 161b sampled 1645",
            "all: end=root 161b sampled 7fdcf27ff005 generated 170b frame-pointer 1a53 314f 1510",
            "two: end=max-stack 161b sampled 7fdcf27ff005 generated");
    assertThat(EventCost.read(PerfData.open(file.toString()).header()))
        .containsExactly(
            new EventCost(0, 0, 8192, 4, 4 * 8424, 520),
            new EventCost(2, 0, 6144, 4, 4 * 6376, 320));
  }

  /** The command runs until a line has been printed, and is too slow to fill any buffer. */
  @Test
  void scriptPrintsWhileTheRecorderRuns() {
    String printed =
        sh(
            folder,
            """
            unspool record -q -N -F 20 -o - -- timeout 30 sh -c 'until [ -e seen ]; do :; done; touch told' |
              unspool script -F time | { read line; touch seen; cat >/dev/null; }
            ls
            """);
    assertThat(printed).contains("told");
  }
}
