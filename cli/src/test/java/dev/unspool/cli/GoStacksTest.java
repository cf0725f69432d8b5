package dev.unspool.cli;

import static dev.unspool.cli.Routes.PROGRAMS;
import static dev.unspool.cli.Routes.having;
import static dev.unspool.cli.Subject.RECORD;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.End;
import dev.unspool.Sample;
import dev.unspool.testing.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Records a stripped Go program while it is on the system stack. */
class GoStacksTest {
  @TempDir static Path folder;

  @BeforeAll
  static void build() {
    assumeTrue(System.getProperty("os.arch").equals("amd64"), "needs x86-64");
    require("go", "gcc");
    sh(
        folder,
        "cp $1/go/* . && "
            + Tools.GO_SETTINGS
            + "CGO_ENABLED=1 go build -buildvcs=false -ldflags=-w",
        PROGRAMS);
  }

  private static List<Sample> record(String arguments) throws IOException {
    sh(folder, RECORD + "-g " + arguments);
    return Routes.samplesOf(folder.resolve("perf.data"));
  }

  /** Stacks that are cut say so, and most are not. */
  private static void assertReaches(String function, String callers, List<Sample> samples) {
    List<Sample> inIt = having(function, samples);
    List<Sample> whole = inIt.stream().filter(sample -> sample.end() == End.ROOT).toList();
    assertThat(whole).as(function).hasSizeGreaterThan(inIt.size() / 2);
    assertThat(whole.stream().map(Routes::stackOf))
        .allMatch(stack -> stack.matches("runtime.goexit.* main.travel " + callers + " .*"));
  }

  @Test
  void theSystemStackLeadsToItsGoroutine() throws IOException {
    List<Sample> samples = record("./routes c heap vdso");
    Routes.assertTrue(samples, 0.95);
    assertReaches("churn", "main.route_c_1 main.route_c_2 .*runtime.cgocall", samples);

    assertThat(samples.stream().map(Routes::stackOf))
        .anyMatch(stack -> stack.matches(".*main.route_heap_2 .*runtime.systemstack.*"))
        .anyMatch(stack -> stack.matches(".* runtime.gcBgMarkWorker runtime.systemstack.*"))
        .anyMatch(stack -> stack.matches(".*main.route_vdso_2 time.Now time.now .*"));
  }

  @Test
  void aCallbackShowsWhereItsCallersInCAreUnknown() throws IOException {
    List<Sample> samples = having("main.route_back_2", record("./routes back thread"));
    assertThat(having("main.route_back_1", samples))
        .isNotEmpty()
        .allMatch(
            sample ->
                Routes.stackOf(sample)
                    .matches(".* runtime.cgocall \\[unknown] runtime.cgocallback.*"))
        .anyMatch(sample -> sample.end() == End.ROOT);
    assertThat(samples.stream().filter(sample -> !Routes.stackOf(sample).contains("route_back_1")))
        .as("on a thread of C's")
        .isNotEmpty()
        .noneMatch(sample -> sample.end() == End.ROOT);
    assertThat(sh(folder, "unspool stacks")).contains("call back into Go").doesNotContain("JVM");
  }

  @Test
  void aStopCrossesWhatFramePointersCannot() throws IOException {
    List<Sample> samples = record("--sampler stops --overhead 60 ./routes bare grow vdso");
    Routes.assertTrue(samples, 0.9);
    assertReaches("churn_without_frame_pointer", "main.route_bare_1 main.route_bare_2", samples);
    assertThat(samples.stream().map(Routes::stackOf))
        .anyMatch(stack -> stack.matches(".*route_grow_1 (main.descend )++runtime.morestack.*"))
        .anyMatch(stack -> stack.matches(".*main.route_vdso_2 time.Now time.now .*"));
  }

  @Test
  void aStoredDumpKeepsTheGoroutinesFrames() {
    sh(folder, RECORD + "--call-graph dwarf --keep-stacks ./routes c");
    require("perf");
    assertThat(sh(folder, "perf script -F ip,sym --no-inline")).contains("churn");
    assertThat(sh(folder, "unspool script -F ip,sym")).contains("main.route_c_1");
  }
}
