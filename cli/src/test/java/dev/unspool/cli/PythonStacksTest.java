package dev.unspool.cli;

import static dev.unspool.cli.Routes.PROGRAMS;
import static dev.unspool.cli.Routes.having;
import static dev.unspool.cli.Routes.stackOf;
import static dev.unspool.cli.Subject.RECORD;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.toolchain;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.End;
import dev.unspool.Frame;
import dev.unspool.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Records Pythons that were started without any flag for a profiler's sake. */
class PythonStacksTest {
  private static final String SYSTEM = "/usr/bin/python3";
  private static final String ROUTES = " " + PROGRAMS.resolve("routes.py") + " ";

  /** Enough samples, however dear a stop is on a busy machine. */
  private static final String OFTEN = "-g --overhead 60 ";

  @TempDir Path folder;

  private static String python(String name) {
    if (name.equals(SYSTEM)) {
      assumeTrue(Files.isExecutable(Path.of(SYSTEM)), SYSTEM + " is not installed");
      return SYSTEM;
    }
    return toolchain(name).resolve("python3").toString();
  }

  private List<Sample> record(String options, String python, String way) throws IOException {
    sh(folder, RECORD + options + " -- " + python + ROUTES + way + " perf.data");
    return Routes.samplesOf(folder.resolve("perf.data"));
  }

  private static List<Sample> whole(List<Sample> samples) {
    return samples.stream().filter(sample -> sample.end() == End.ROOT).toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"py3.10", SYSTEM, "py3.12", "py3.13", "py3.14", "py3.14t"})
  void stacksAreTrueThroughGeneratorsThreadsAndNativeCode(String name) throws IOException {
    List<Sample> samples = record(OFTEN, python(name), "threads");
    Routes.assertTrue(samples, 0.9);
    int line = Routes.lineOf("routes.py", "calls zlib");
    assertThat(whole(having("deflate", samples)))
        .isNotEmpty()
        .allSatisfy(
            sample -> {
              assertThat(stackOf(sample))
                  .containsPattern("travel_for .*travel .*route_native_2 .*deflate");
              Frame caller = Routes.frameOf("route_native_2", sample);
              assertThat(caller.file()).hasValue(ROUTES.strip());
              assertThat(caller.line()).isEqualTo(line);
              assertThat(caller.binary()).isEqualTo("[python]");
            });
    // C code stands between a function and the key that it has given to max.
    assertThat(whole(having("route_key_2", samples)).stream().map(Routes::stackOf))
        .isNotEmpty()
        .allMatch(stack -> stack.matches(".* route_key_1 \\S+ .+ route_key_2 .*"));
    assertThat(samples.stream().map(Routes::stackOf))
        .anyMatch(stack -> stack.matches("_start .* routes.<module> .*threads .*travel .*"))
        .anyMatch(stack -> stack.matches(".*_bootstrap_inner .*travel .*"))
        .anyMatch(stack -> stack.contains(name.equals("py3.10") ? "__init__" : "Größe.__init__"));
  }

  @Test
  void functionsThatAreFreedDoNotLendTheirNames() throws IOException {
    Pattern pair = Pattern.compile("outer(\\d+) inner(\\d+)");
    Set<String> seen = new HashSet<>();
    for (Sample sample : record(OFTEN, python(SYSTEM), "reuse")) {
      Matcher names = pair.matcher(stackOf(sample));
      if (names.find()) {
        assertThat(List.of(names.group(1), names.group(2))).containsOnly(sample.comm());
        seen.add(sample.comm());
      }
    }
    assertThat(seen).hasSizeGreaterThan(10);
  }

  @ParameterizedTest
  @ValueSource(strings = {"py3.12", "py3.14"})
  void framesThatLeadInACircleEndTheStack(String name) throws IOException {
    List<Sample> samples = record(OFTEN, python(name), "damaged");
    assertThat(having("looped", samples))
        .noneMatch(sample -> sample.end() == End.ROOT && !stackOf(sample).contains(" damaged "));
    assertThat(samples.subList(samples.size() / 2, samples.size()))
        .anyMatch(sample -> sample.end() == End.FRAMES_MISSING);
  }

  @Test
  void aStackThatOutrunsAnyDumpIsWhole() throws IOException {
    List<Sample> deep = whole(having("travel", record(OFTEN, python(SYSTEM), "deep")));
    assertThat(deep)
        .isNotEmpty()
        .allMatch(sample -> stackOf(sample).split(" descend ", -1).length == 202);
  }

  @Test
  void aChildIsFollowedAndSoIsAPythonThatAShellStarts() throws IOException {
    List<Sample> samples = record(OFTEN, "sh -c '\"$@\"; true' sh " + python(SYSTEM), "child");
    assertThat(whole(having("travel", samples)))
        .isNotEmpty()
        .allMatch(sample -> stackOf(sample).contains(" child until_recorded "));
  }

  @Test
  void aProgramThatLinksToPythonIsStoppedOnlyIfItRunsIt() throws IOException {
    require("gcc");
    Path home = toolchain("py3.12").getParent();
    sh(
        folder,
        "gcc -o embedder $1 -L$2/lib -Wl,-rpath,$2/lib -lpython3.12",
        PROGRAMS.resolve("embedder.c"),
        home);
    String recorder = RECORD + OFTEN + "-- ./embedder ";
    assertThat(sh(folder, recorder + "2>&1")).contains("Captured").doesNotContain("A stop took");
    sh(folder, "PYTHONHOME=$1 " + recorder + ROUTES + "deep perf.data", home);
    assertThat(whole(having("route_key_3", Routes.samplesOf(folder.resolve("perf.data")))))
        .isNotEmpty();
  }

  @Test
  void aThreadThatIsNotStoppedShowsWhatIsCertainAndSaysSo() throws IOException {
    List<Sample> samples = record("-g --sampler events", python(SYSTEM), "unstopped");
    assertThat(having("deflate", samples))
        .allMatch(sample -> sample.end() == End.FRAMES_MISSING)
        .noneMatch(sample -> stackOf(sample).matches(".*route_(?!native_2).*"));
    assertThat(having("route_native_2", samples)).isNotEmpty();
    assertThat(sh(folder, "unspool stacks")).contains("frames of Python").doesNotContain("JVM");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " --sampler stops"})
  void waitsHaveThem(String sampler) throws IOException {
    int line = Routes.lineOf("routes.py", "# waits");
    assertThat(whole(having("doze", record("--off-cpu" + sampler, python(SYSTEM), "waits"))))
        .anyMatch(sample -> sample.weight() > 100_000_000)
        .allMatch(sample -> stackOf(sample).contains(" waits until_recorded doze "))
        .anyMatch(sample -> Routes.frameOf("doze", sample).line() == line);
  }

  @Test
  void runShowsWhereAProcessHangs() {
    String told =
        sh(
            folder,
            python(SYSTEM)
                + ROUTES
                + "hang & until [ -e started ]; do sleep 0.05; done;"
                + " unspool run -N --off-cpu --duration 1s -p $!; kill $!");
    assertThat(told).contains("Condition.wait").doesNotContain("_PyEval");
  }

  @Test
  void theViewsFoldTheInterpreterAwayOrShowIt() throws IOException {
    var _ = record(OFTEN, python(SYSTEM), "threads");
    String folded = "unspool export --format folded ";
    assertThat(sh(folder, folded)).contains("route_native_2;_PyEval_EvalFrameDefault;");
    assertThat(sh(folder, folded + "--fold-interpreter"))
        .contains("travel;route_key_1;route_key_2", "route_native_2;deflate");
    assertThat(sh(folder, "unspool report --no-children -g none --fold-interpreter -s sym"))
        .contains("route_key_3");
    String picture = "unspool flame --focus route_key_2 -o flame.svg $1 && cat flame.svg";
    assertThat(sh(folder, picture, "--title=folded"))
        .contains("route_key_2")
        .doesNotContain("Py_RunMain");
    assertThat(sh(folder, picture, "--no-fold-interpreter")).contains("Py_RunMain");
    assertThat(sh(folder, "unspool annotate route_native_2"))
        .containsPattern("\\d% +\\d+ +return zlib.compress");
  }

  @Test
  void aPythonThatNamesItsOwnFramesIsLeftToThat() throws IOException {
    sh(
        folder,
        RECORD + "-g -- $1 -X perf -c 'def spin(): sum(x for x in range(20000000))\nspin()'",
        python("py3.12"));
    List<Sample> samples = Routes.samplesOf(folder.resolve("perf.data"));
    sh(folder, "rm -f /tmp/perf-$1.map", samples.getLast().pid());
    assertThat(whole(samples).stream().map(Routes::stackOf))
        .anyMatch(stack -> stack.contains("py::spin"))
        .noneMatch(stack -> stack.contains(" spin "));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"node:--perf-basic-prof", "ruby3.1:--yjit-perf", "python3.9:3.10 or later"})
  void runNamesTheFlagForAnotherRuntime(String nameAndAdvice) {
    String[] words = nameAndAdvice.split(":", 2);
    String busy =
        "cp /bin/bash $1; unspool run -N -- ./$1 -c 'for ((i = 0; i < 60000; i++)); do :; done'";
    assertThat(sh(folder, busy, words[0])).contains(words[1]);
  }
}
