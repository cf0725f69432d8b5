package dev.unspool.cli;

import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.requireRoot;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.Recording;
import dev.unspool.Sample;
import dev.unspool.input.AggregateOptions;
import dev.unspool.input.AggregateOptions.Extra;
import dev.unspool.input.Input;
import dev.unspool.input.SearchPaths;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Selection;
import dev.unspool.profile.ThreadStates;
import dev.unspool.profile.ThreadStates.Life;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Waits, latency and the wall time, on real recordings. */
class TimeTest {
  private static final String RESOURCES = "$1/cli/src/test/resources/dev/unspool/cli/";
  private static final String MOUNT =
      "mountpoint -q /sys/kernel/tracing || mount -t tracefs none /sys/kernel/tracing";

  @TempDir static Path folder;

  @BeforeAll
  static void build() {
    require("gcc");
    sh(folder, "gcc -O1 -g -pthread -o waits " + RESOURCES + "waits.c", PROJECT);
  }

  @Test
  void aWaitNamesItsOwnFrameAndWhatEndedIt() {
    requireRoot(folder);
    assumeTrue(
        run(folder, "unshare -m sh -c \"$1\"", MOUNT).status() == 0, "tracefs is out of reach");
    String screen =
        sh(folder, "unshare -m sh -c \"$1; unspool run -N --off-cpu ./waits handover\"", MOUNT);
    assertThat(screen)
        .containsPattern(
            "consume > read  \\(consumer, waits.c:\\d+\\)\n +woken by waits in main > produce > write\n")
        .containsPattern("produce > usleep  \\(waits, waits.c:\\d+\\)\n");
    assertThat(screen.substring(screen.indexOf("longest waits"))).doesNotContain("schedule");
    assertThat(sh(folder, "unspool report --merge-events -g none -s waker,waker_stack"))
        .containsPattern("\\d+:waits +main > produce > write\n");
  }

  @Test
  void aTimerIsNotTakenForTheThreadThatItInterrupts() {
    requireRoot(folder);
    assumeTrue(
        run(folder, "unshare -m sh -c \"$1\"", MOUNT).status() == 0, "tracefs is out of reach");
    sh(folder, "unshare -m sh -c \"$1; unspool record -N --off-cpu ./waits rivals\"", MOUNT);
    assertThat(sh(folder, "unspool report -q -g none --no-children -s waker,waker_stack"))
        .containsPattern("\\[interrupt] +hrtimer_wakeup\n")
        .doesNotContain("spin");
  }

  @Test
  void aPreemptionIsNoWaitOfTheCodeThatItInterrupts() {
    String screen = sh(folder, "unspool run -N --off-cpu ./waits rivals");
    assertThat(screen).containsPattern(" (0\\.[1-9]\\d|[1-9]\\d*\\.\\d\\d) s waiting for a CPU\n");
    assertThat(screen.substring(screen.indexOf("longest waits")))
        .contains("main > usleep")
        .doesNotContain("spin");
  }

  @Test
  void runNamesTheStepsOfAScriptAndTheirArgumentsOnlyIfAsked() {
    write(folder, "steps", "sleep 0.4001; ./waits handover; sleep 0.4002; true");
    assertThat(sh(folder, "unspool run -N sh steps"))
        .containsPattern(
            "(?s)longest path through 4 processes\n.* sh > sleep \\d+  \\(waiting\\)\n.* sh > waits \\d+");
    assertThat(run(folder, "grep -lF 0.4001 perf.data perf.data.html").out()).isEmpty();
    assertThat(sh(folder, "unspool run -N --command-lines sh steps"))
        .containsPattern(" sleep 0.400[12]  \\(waiting\\)\n");
  }

  /** The file has waits of each cause, wake-ups and command lines. */
  @Test
  void aStoredRecordingKeepsItsWaits() {
    String report = "unspool report -q -g none --no-children -i " + RESOURCES + "waits-1.data ";
    assertThat(sh(folder, report + "-e offcpu-time -F period,wait_state,waker", PROJECT))
        .containsIgnoringWhitespaces(
            """
            1287407210  blocked   unknown
             585658126  runnable  -
             300548849  blocked   16069:waits
              60300752  blocked   [interrupt]
            """);
    sh(folder, "unspool trim -i " + RESOURCES + "waits-1.data -o trimmed.data", PROJECT);
    try (Input input =
        Input.open(
            folder + "/trimmed.data", new SearchPaths(null, List.of(), null, null, null, null))) {
      Aggregate aggregate =
          input.read(
              new AggregateOptions(StackOptions.NONE, Selection.ALL, Set.of(Extra.TIMELINE)),
              _ -> {});
      assertThat(ThreadStates.of(aggregate).threads().stream().map(Life::commandLine))
          .contains("./waits handover");
    }
  }

  @Test
  void slicesOfTimeAndATrimmedCopyKeepTheWakers() {
    sh(folder, "cp " + RESOURCES + "waits-1.data .", PROJECT);
    String report = "unspool report -q -g none --no-children -e offcpu-time -F period,waker ";
    String slices = "for n in 1 2 3; do " + report + "-i waits-1.data --time 33.33333%/$n; done";
    assertThat(sh(folder, slices + " | awk '/:waits/ { sum += $1 } END { print sum }'").strip())
        .isEqualTo("300548849");
    sh(folder, "unspool trim -i waits-1.data -e offcpu-time -o only.data");
    assertThat(sh(folder, report + "-i only.data")).contains("300548849  16069:waits");
    assertThat(run(folder, "unspool report -i waits-1.data -e offcpu-wakeup").err())
        .contains("-s waker");
  }

  /** The sleeper never wakes while sampling is on, so the kernel tells nothing of it. */
  @Test
  void aWaitThatOutlastsPausesCountsEachTimeThatSamplingIsOn() {
    write(
        folder,
        "phases",
        """
        exec 3>commands 4<acks
        tell() { echo $1 >&3; head -c 5 <&4 >/dev/null; }
        cp /bin/sleep sleeper; ./sleeper 60 &
        until grep -q '(sleeper) S' /proc/$!/stat; do sleep 0.05; done
        for phase in 1 2; do tell enable; sleep 0.5; tell disable; done
        kill $!
        """);
    sh(
        folder,
        "mkfifo commands acks; unspool record -N --off-cpu -D -1 --control fifo:commands,acks sh phases");
    assertThat(sh(folder, "unspool script -F comm,event -G").lines())
        .filteredOn(line -> line.contains("sleeper") && line.contains("offcpu-time"))
        .hasSize(2);
  }

  @Test
  void attachingCostsNoWakeupsUnlessAsked() {
    requireRoot(folder);
    assumeTrue(
        run(folder, "unshare -m sh -c \"$1\"", MOUNT).status() == 0, "tracefs is out of reach");
    String attach =
        "sleep 60 >/dev/null 2>&1 & unshare -m sh -c \"$1; unspool run -N $2 --duration 0.1s -p $!\""
            + " >/dev/null; kill $!; unspool evlist";
    assertThat(sh(folder, attach, MOUNT, "")).contains("offcpu-time").doesNotContain("wakeup");
    assertThat(sh(folder, attach, MOUNT, "--off-cpu")).contains("offcpu-wakeup");
  }

  @Test
  void theLibraryGivesAWaitItsStart() throws IOException {
    List<Sample> waits = new ArrayList<>();
    Recording.open(PROJECT.resolve("cli/src/test/resources/dev/unspool/cli/waits-1.data"))
        .forEach(waits::add);
    waits.removeIf(sample -> !sample.event().name().equals("offcpu-time"));
    assertThat(waits)
        .hasSize(219)
        .allMatch(wait -> wait.startTime() + wait.weight() == wait.time());
  }

  /** The figures are those of perf 7.2 for the same file. */
  @Test
  void latencyDividesSamplesByTheThreadsThatRan() {
    String report = "unspool report -q -g none --no-children -i " + RESOURCES + "latency-1.data ";
    assertThat(sh(folder, report + "--latency -s parallelism", PROJECT))
        .startsWith("    97.16%    94.48%            1\n     2.84%     5.52%            2\n");
    assertThat(sh(folder, report + "--parallelism 2 -s comm", PROJECT))
        .startsWith("     5.52%     2.84%  par");
    assertThat(run(folder, report.replace("latency-1", "waits-1") + "--latency", PROJECT).err())
        .contains("record with --latency");
  }
}
