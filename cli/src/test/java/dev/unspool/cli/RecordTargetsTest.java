package dev.unspool.cli;

import static dev.unspool.cli.Subject.RECORD;
import static dev.unspool.cli.Subject.ROOT;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.testing.Tools.Result;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whom the recorder follows, and what it leaves of their world. */
class RecordTargetsTest {
  /** Starts $1, which waits for the end of descriptor 9 before it works. */
  private static final String START_WAITING =
      "rm -f go ready perf.data; mkfifo go ready; $1 late 200 <go >ready & pid=$!;"
          + " exec 9>go; read <ready; ";

  private static final String RELEASE =
      " 9>&- & until [ -s perf.data ] || ! kill -0 $!; do sleep 0.02; done; exec 9>&-; wait $!";

  @TempDir static Path folder;

  @BeforeAll
  static void build() {
    Subject.build(folder);
  }

  private static List<String> burners() {
    return sh(folder, "perf script -G -F comm,ip,sym | awk '$3 == \"burn\" { print $1 }' | sort -u")
        .lines()
        .toList();
  }

  @ParameterizedTest
  @CsvSource({"'', subject worker", "--no-inherit, subject"})
  void aCommandsThreadsAreFollowedUnlessThatIsDeclined(String option, String names) {
    sh(folder, RECORD + option + " ./subject threads 50");
    assertThat(burners()).containsExactly(names.split(" ", -1));
  }

  @ParameterizedTest
  @CsvSource({"-p, subject worker", "-t, subject"})
  void attachingEndsWithTheTargetAndSeesItsLaterThreads(String option, String names) {
    sh(folder, START_WAITING + RECORD + "-g " + option + " $pid" + RELEASE, "./subject");
    assertThat(burners()).containsExactly(names.split(" ", -1));
    assertThat(Stacks.printedBy("perf script", folder))
        .anyMatch(stack -> stack.matches("burn spin" + ROOT));
  }

  @Test
  void aProgramThatWasReplacedIsUnwoundAndKeptInTheCache() {
    String replace = "rm copy; cp /bin/sh copy; ";
    sh(
        folder,
        "rm -rf .debug copy; cp subject copy; "
            + START_WAITING
            + replace
            + "unspool record -g -p $pid"
            + RELEASE,
        "./copy");
    for (String script : List.of("perf script", "unspool script")) {
      assertThat(Stacks.printedBy(script, folder))
          .anyMatch(stack -> stack.matches("burn spin" + ROOT));
    }
  }

  @Test
  void aContainersProgramAndPerfMapOutliveIt() {
    assumeTrue(run(folder, "unshare -rmpf true").status() == 0, "namespaces are not allowed");
    String inside =
        "exec <subject; mount -t tmpfs none /tmp; cat >/tmp/inner; chmod +x /tmp/inner; /tmp/inner"
            + " generate";
    sh(folder, "rm -rf .debug; unspool record -g unshare -rmpf sh -c \"$1\"", inside);
    assertThat(Stacks.startingIn("generated_loop", Stacks.printedBy("unspool script", folder)))
        .hasSizeGreaterThan(20)
        .anyMatch(stack -> stack.matches("generated_loop.*" + ROOT));
  }

  @ParameterizedTest
  @CsvSource({"1234, true", "1235, false"})
  void rootKeepsAPerfMapOnlyIfItsOwnerRunsTheProcess(int owner, boolean isKept) {
    assumeTrue(run(folder, "unshare -m setpriv --reuid 1234 true").status() == 0, "needs root");
    String inside =
        "exec <subject; mount -t tmpfs none /tmp; cat >/tmp/inner; chmod 755 /tmp/inner;"
            + " (until [ -s /tmp/perf-$$.map ]; do sleep 0.01; done; chown $0 /tmp/perf-$$.map) &"
            + " exec setpriv --reuid 1234 /tmp/inner generate";
    sh(folder, RECORD + "unshare -m sh -c \"$1\" $2", inside, owner);
    assertThat(sh(folder, "unspool script").contains("generated_loop")).isEqualTo(isKept);
  }

  @Test
  void aContainersShortLivedProgramIsFoundThroughItsParent() {
    assumeTrue(run(folder, "unshare -rm true").status() == 0, "namespaces are not allowed");
    String inside =
        "exec <subject; mount -t tmpfs none /tmp; cat >/tmp/brief; chmod +x /tmp/brief;"
            + " for i in 1 2 3 4 5 6 7 8; do /tmp/brief fault 50; done; sleep 2; true";
    sh(
        folder,
        "rm -rf .debug; unspool record -g -e page-faults:u -c 10 unshare -rm sh -c \"$1\"",
        inside);
    assertThat(Stacks.startingIn("main", Stacks.printedBy("unspool script", folder)))
        .hasSizeGreaterThan(20)
        .allMatch(stack -> stack.matches(ROOT.strip()));
  }

  @Test
  void aPerfMapIsKeptInTheRecording() {
    sh(folder, "rm $(" + RECORD + "./subject generate)");
    assertThat(sh(folder, "unspool script -F ip,sym")).contains("generated_loop");
  }

  @Test
  void theCommandInheritsWhatItsCallerHad() {
    write(
        folder,
        "probe",
        """
        #!/bin/bash -p
        printf '<%s>' "$@" "$RAW" "$JAVA_TOOL_OPTIONS" | od -c
        grep '^Sig[BI]' /proc/self/status
        ls /proc/self/fd
        ulimit -Sn
        cat
        """);
    String line =
        "chmod +x probe; trap '' HUP PIPE INT; ulimit -Sn 500; export RAW=$'\\xff\\xc3('"
            + " JAVA_TOOL_OPTIONS=-Xbad; echo input | $1 ./probe $'\\xfe' '' '*' -o 7</dev/null";
    assertThat(sh(folder, line, RECORD + "--"))
        .isEqualTo(sh(folder, line, "env"))
        .contains("input");
  }

  @Test
  void aScriptWithoutAnInterpreterIsRunByTheShell() {
    assertThat(sh(folder, "echo 'echo $1' >plain; chmod +x plain; " + RECORD + "./plain hello"))
        .isEqualTo("hello\n");
  }

  @ParameterizedTest
  @CsvSource({"exit 7, 7", "kill -USR1 $$, 138"})
  void theCommandsStatusIsTheRecorders(String command, int status) {
    Result result = run(folder, RECORD + "-q sh -c \"$1\"", command);
    assertThat(result).isEqualTo(new Result(status, "", ""));
  }

  @Test
  void aDelayLeavesTheStartOut() {
    sh(folder, RECORD + "-g -D 60000 ./subject deep 1 50");
    assertThat(sh(folder, "perf script --show-mmap-events"))
        .contains("subject")
        .doesNotContain("burn");
  }
}
