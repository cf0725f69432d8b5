package dev.unspool.cli;

import static dev.unspool.cli.Subject.number;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.requireRoot;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.testing.Tools.Result;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code stat} on real counters, beside perf. */
class StatTest {
  /** Each of its words is a step: so many page faults, a command for --control, or a fork. */
  private static final String PROGRAM =
      """
      #include <stdio.h>
      #include <stdlib.h>
      #include <string.h>
      #include <sys/mman.h>
      #include <sys/wait.h>
      #include <unistd.h>
      int main(int count, char **words) {
        char ack[5];
        for (int i = 1; i < count; i++) {
          if (!strcmp(words[i], "fork")) {
            if (fork()) return wait(0) < 0;
          } else if (!strcmp(words[i], "exec")) {
            execv(words[0], words + i);
          } else if (!atoi(words[i])) {
            if (dprintf(8, "%s\\n", words[i]) < 0 || read(9, ack, 5) != 5 || strcmp(ack, "ack\\n")) return 1;
          }
          for (int left = atoi(words[i]); left > 0; left--) {
            *(char *)mmap(0, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
          }
        }
      }
      """;

  private static final String FAULTS = "unspool stat -x, --log-fd 1 -e faults:u ";

  @TempDir static Path folder;

  @BeforeAll
  static void build() {
    require("gcc", "perf");
    write(folder, "steps.c", PROGRAM);
    sh(folder, "gcc -static -o steps steps.c && mkfifo commands acks");
  }

  private static long faults(String line) {
    return number("(?m)^(\\d+),", sh(folder, line));
  }

  /**
   * Each whole number becomes a 9, which in a table ends in the same column. Decimals stay as many.
   */
  private static String shape(String text) {
    boolean isTable = text.contains(" # ") || text.contains("elapsed");
    return Pattern.compile(isTable ? "(?<![.\\d]) *\\d+" : "(?<![.\\d])\\d+")
        .matcher(text.replaceAll("[KMG](/sec)( ?)", "$1$2$2"))
        .replaceAll(number -> " ".repeat(isTable ? number.group().length() - 1 : 0) + "9")
        .replaceAll("\\d", "9");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "-x,",
        "-j",
        "-dd",
        "-r 3 -x ';'",
        "-r 3 -j",
        "-I 60000",
        "-I 60000 -x,",
        "-I 60000 -j",
        "-I 60000 -x, --summary",
        "--all-user -e '{cpu-clock,minor-faults}',duration_time"
      })
  void theLayoutsArePerfs(String options) {
    assumeTrue(sh(folder, "perf version").startsWith("perf version 6.1."), "perf is not 6.1");
    requireRoot(folder);
    String line =
        " stat -e task-clock,faults,cs:u,software/config=99/ " + options + " ./steps 100 2>&1";
    String perfs = sh(folder, "perf" + line);
    // Now and then perf's summary misses a command that ends at once.
    for (int tries = 0; tries < 5 && perfs.contains("<not counted>"); tries++) {
      perfs = sh(folder, "perf" + line);
    }
    assertThat(shape(sh(folder, "unspool" + line))).isEqualTo(shape(perfs));
  }

  @Test
  void aCommandAndItsChildrenAreCountedAndNothingOfUnspool() {
    String steps = "./steps 1000 fork 500";
    long perfs = faults("perf stat -x, --log-fd 1 -e faults:u " + steps);
    assertThat(faults(FAULTS + steps)).isGreaterThan(1500).isCloseTo(perfs, within(5L));
    assertThat(faults(FAULTS + "--no-inherit " + steps)).isBetween(1000L, 1100L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-D -1 --control fifo:commands,acks ./steps 500 enable 100 disable 500 ping enable 200",
        "-D -1 --control fd:8,9 ./steps 500 'enable faults:u' 300 disable",
        "--control fd:8,9 ./steps 300 disable fork exec 5000"
      })
  void aProgramChoosesWhatIsCounted(String options) {
    assertThat(faults(FAULTS + options + " 8<>commands 9<>acks")).isBetween(300L, 350L);
  }

  @Test
  void aDelayLeavesTheStartOut() {
    assertThat(sh(folder, FAULTS + "-D 60000 ./steps 100")).startsWith("<not counted>,");
    assertThat(faults(FAULTS + "-D 1 sh -c 'sleep 1; exec ./steps 5000'")).isGreaterThan(5000);
  }

  @Test
  void repeatsGiveTheMeanAndKeepAFailure() {
    Result result =
        run(
            folder,
            FAULTS
                + "-r 2 --pre 'echo 1000 >>list' --post 'echo after' sh -c './steps $(cat list); test $(wc -l <list) = 2'");
    assertThat(result.status()).isOne();
    assertThat(result.out()).startsWith("after\nafter\n");
    long once = faults(FAULTS + "sh -c './steps $(cat list); test $(wc -l <list) = 2'");
    assertThat(number("(\\d+),,faults", result.out())).isCloseTo(once - 500, within(50L));
  }

  @Test
  void intervalsAddUpToTheWhole() {
    List<String[]> rows =
        sh(folder, FAULTS + "-I 20 --summary sh -c './steps 900; sleep 0.2; ./steps 900'")
            .lines()
            .map(line -> line.strip().replace("<not counted>", "0").split(",", -1))
            .toList();
    assertThat(rows).hasSizeGreaterThan(2);
    assertThat(rows.getLast()[0]).isEqualTo("summary");
    assertThat(rows.stream().mapToLong(row -> Long.parseLong(row[1])).sum())
        .isEqualTo(2 * Long.parseLong(rows.getLast()[1]));
    assertThat(sh(folder, FAULTS + "-I 200 --interval-count 2 sleep 100").lines())
        .hasSizeBetween(1, 2);
  }

  @Test
  void aRunningProcessIsCountedUntilItEnds() {
    String line =
        """
        mkfifo gate; sh -c 'read word <gate; exec ./steps 2000' &
        echo enable >commands &
        (read -r word <acks; echo >gate) &
        %s --per-thread -D -1 --control fifo:commands,acks -p $(jobs -p | head -1)
        """
            .formatted(FAULTS);
    assertThat(number("sh-\\d+,(\\d+),", sh(folder, line))).isBetween(2000L, 2100L);
  }

  @Test
  void theStatusIsTheCommandsAndAFileGetsPerfsHeading() {
    assertThat(run(folder, "unspool stat -o counts sh -c 'exit 7'").status()).isEqualTo(7);
    assertThat(run(folder, "unspool stat --append -o counts sh -c 'kill -9 $$'").status())
        .isEqualTo(137);
    assertThat(sh(folder, "grep -c '^# started on \\|seconds user' counts")).isEqualTo("4\n");
    assertThat(run(folder, "unspool stat --timeout 50 sleep 100").status()).isZero();
    Result interrupted = run(folder, "unspool stat -r 0 sh -c 'kill -INT $PPID; exec sleep 100'");
    assertThat(interrupted.err()).containsOnlyOnce("seconds time elapsed");
  }

  @Test
  void aVendorsNameBecomesItsCode() {
    assumeTrue(
        sh(folder, "unspool version --build-options").contains("libpfm4: [ on"),
        "libpfm4 is not installed");
    assumeTrue(
        System.getProperty("os.arch").equals("amd64"), "libpfm4 has Intel's events only on x86");
    String skylake = "LIBPFM_FORCE_PMU=skl unspool ";
    assertThat(
            run(
                    folder,
                    skylake
                        + "stat -v -e mem_load_retired.l3_miss:u,skl::UOPS_ISSUED:ANY:c=1:i=1 true")
                .err())
        .contains("l3_miss:u: type 4, config 0x20d1", "i=1: type 4, config 0x180010e");
    assertThat(sh(folder, skylake + "list pfm")).contains(" mem_load_retired.l3_miss ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -e cs                       | nothing to count
          ./absent                    | cannot run ./absent
          -e cycels true              | no such event
          -A true                     | needs -a or -C
          -D -1 true                  | needs --control
          --control fd:3 true         | not the number of an open descriptor
          --control fifo:steps.c true | make a FIFO
          --log-fd 3 true             | not the number of an open descriptor
          -o absent/counts true       | cannot write absent/counts
          --pre false true            | --pre has failed
          -p 999999999                | there is no process
          -M IPC true                 | name the events with -e
          record true                 | is not supported
          """)
  void aFaultIsNamed(String options, String message) {
    Result result = run(folder, "unspool stat " + options);
    assertThat(result.status()).isOne();
    assertThat(result.err()).contains(message).doesNotContain("\tat ");
  }
}
