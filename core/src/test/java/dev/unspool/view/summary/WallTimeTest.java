package dev.unspool.view.summary;

import static dev.unspool.testing.MadeThreads.MILLISECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.process.Task;
import dev.unspool.testing.MadeThreads;
import dev.unspool.view.Output;
import java.io.ByteArrayOutputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class WallTimeTest {
  private final MadeThreads made = new MadeThreads();

  private static List<String> told(WallTime time, List<WallTime.Row> rows) {
    return rows.stream()
        .map(
            row ->
                "%d-%d %s"
                    .formatted(
                        (row.start() - time.start()) / MILLISECOND,
                        (row.end() - time.start()) / MILLISECOND,
                        time.who(row, 80).replaceAll(" \\d+$", "")))
        .toList();
  }

  private List<String> path() {
    WallTime time = new WallTime(made.states());
    return told(time, time.longestPath());
  }

  @Test
  void aBuildShowsItsSerialStepAndItsSlowFile() {
    Task make = made.command("make", 6000);
    made.busyChild(make, "generate", 0, 2000);
    for (int start = 2000; start < 4000; start += 250) {
      made.busyChild(make, "cc", start, start + 250);
      if (start < 3000) {
        made.busyChild(make, "cc", start, start + 250);
      }
    }
    made.busyChild(made.child(make, "gcc", 3000, 6000), "slow", 3000, 6000);
    WallTime time = new WallTime(made.states());
    assertThat(told(time, time.longestPath()))
        .containsExactly(
            "0-2000 make > generate",
            "2000-3000 4 processes in turn: 100% cc",
            "3000-6000 make > gcc > slow");
    assertThat(told(time, time.serialStretches()))
        .containsExactly("0-2000 make > generate", "4000-6000 make > gcc > slow");
  }

  @Test
  void aPipeIsHeldUpByItsBusyStageAndNotByItsLast() {
    Task shell = made.command("sh", 1500);
    made.busyChild(shell, "gzip", 0, 1000);
    made.child(shell, "cat", 0, 1001);
    made.runs(made.child(shell, "sort", 0, 1500), 1001, 1500, 1);
    assertThat(path()).containsExactly("0-1000 sh > gzip", "1001-1500 sh > sort");
  }

  @Test
  void anIdleHelperInTheBackgroundIsNotOnThePath() {
    Task shell = made.command("sh", 1005);
    made.child(shell, "server", 0, 1005);
    made.busyChild(shell, "first", 0, 500);
    made.busyChild(shell, "second", 500, 1000);
    assertThat(path()).containsExactly("0-500 sh > first", "500-1000 sh > second");
  }

  @Test
  void aStepThatSleepsBesideWorkIsOnThePath() {
    Task make = made.command("make", 2500);
    made.child(make, "sleep", 0, 2000);
    made.busyChild(make, "cc", 0, 900);
    made.busyChild(make, "ld", 2000, 2500);
    WallTime time = new WallTime(made.states());
    assertThat(told(time, time.longestPath()))
        .containsExactly("0-2000 make > sleep", "2000-2500 make > ld");
    assertThat(time.longestPath().stream().map(time::waitingShare)).containsExactly(1.0, 0.0);
  }

  @Test
  void aStepThatMostlyWaitsIsNotBlamedOnItsCalls() {
    Task shell = made.command("sh", 2000);
    made.runs(made.child(shell, "fetch", 0, 1000), 0, 250, 1);
    made.busyChild(shell, "build", 1000, 2000);
    WallTime time = new WallTime(made.states());
    Summary summary = new Summary(new Output(new ByteArrayOutputStream(), false), 100);
    assertThat(time.longestPath())
        .map(row -> summary.activity(time.waitingShare(row), List.of("main", "parse"), 40))
        .containsExactly("75% waiting; main > parse", "main > parse");
  }

  @Test
  void aBusyParentDoesNotWaitForItsChild() {
    Task program = made.command("program", 1000);
    made.runs(program, 0, 1000, 1);
    made.child(program, "logger", 0, 1000);
    assertThat(path()).isEmpty();
  }

  @Test
  void norDoesOneThatGetsLittleOfItsCpu() {
    Task program = made.command("program", 1000);
    made.runs(program, 0, 1000, 6);
    made.child(program, "logger", 0, 1000);
    assertThat(path()).isEmpty();
  }

  @Test
  void aWrappedProgramWithOneThreadGetsNoRows() {
    made.busyChild(made.command("sh", 1000), "program", 5, 1000);
    WallTime time = new WallTime(made.states());
    assertThat(time.longestPath()).isEmpty();
    assertThat(time.serialStretches()).isEmpty();
  }

  @Test
  void threadsThatShareACpuAreNotSerial() {
    Task main = made.command("program", 2000);
    made.runs(main, 0, 1000, 1);
    made.runs(made.thread(main, "worker", 1000, 2000), 1000, 2000, 4);
    made.runs(made.thread(main, "worker", 1000, 2000), 1002, 2000, 4);
    WallTime time = new WallTime(made.states());
    assertThat(time.longestPath()).isEmpty();
    assertThat(told(time, time.serialStretches())).containsExactly("0-1000 program");
  }

  @Test
  void aMomentOfAnotherThreadDoesNotDivideAStretch() {
    Task main = made.command("program", 2000);
    made.runs(main, 0, 500, 1);
    made.runs(made.thread(main, "collector", 500, 520), 500, 520, 1);
    made.runs(main, 520, 2000, 1);
    made.runs(made.thread(main, "worker", 1000, 2000), 1000, 2000, 1);
    WallTime time = new WallTime(made.states());
    assertThat(told(time, time.serialStretches())).containsExactly("0-1000 program");
  }

  @Test
  void manyShortSerialStretchesOfOneThreadShareARow() {
    Task main = made.command("solver", 4000);
    Task worker = made.thread(main, "worker", 0, 4000);
    made.runs(main, 0, 4000, 1);
    for (int start = 0; start < 4000; start += 160) {
      made.runs(worker, start, start + 80, 1);
    }
    WallTime time = new WallTime(made.states());
    assertThat(time.serialStretches())
        .singleElement()
        .matches(row -> row.length() == 2000 * MILLISECOND)
        .matches(row -> time.who(row, 80).equals("solver 100, 25 times"));
  }

  @Test
  void aLongCommandLineKeepsItsFiles() {
    assertThat(WallTime.shortened("/usr/bin/cc -O2 a.c", 20)).isEqualTo("cc -O2 a.c");
    assertThat(WallTime.shortened("sh -c one\n\ttwo", 20)).isEqualTo("sh -c one two");
    assertThat(
            WallTime.shortened(
                "/usr/lib/cc1 -quiet src/a.c -dumpbase a.c -ext .c -o /tmp/ccX.s", 20))
        .isEqualTo("cc1 a.c");
  }
}
