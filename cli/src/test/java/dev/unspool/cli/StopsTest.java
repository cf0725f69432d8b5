package dev.unspool.cli;

import static dev.unspool.cli.Subject.RECORD;
import static dev.unspool.cli.Subject.ROOT;
import static dev.unspool.cli.Subject.number;
import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.testing.Tools.Result;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Samples that come from stopping threads. stepped.c checks that it is treated as ever. */
class StopsTest {
  private static final String STOP = RECORD + "-g --sampler stops --overhead 1000 -F 2000 ";
  private static final int STATUS = 7;

  @TempDir static Path folder;

  /** What a command is run through to be an ordinary user's. */
  private static String ordinary;

  @BeforeAll
  static void build() {
    require("gcc", "perf", "setpriv");
    sh(
        folder,
        """
        gcc -O1 -static -pthread -o stepped $1/stepped.c && gcc -o denied $1/denied.c &&
        gcc -g -pthread -o stuck $1/stuck.c && chmod -R a+rwX .
        """,
        PROJECT.resolve("cli/src/test/resources/dev/unspool/cli"));
    ordinary =
        sh(folder, "id -u").equals("0\n")
            ? "setpriv --reuid 65534 --regid 65534 --clear-groups env HOME=. "
            : "";
  }

  private static String record(String parts) {
    Result result = run(folder, "rm -f perf.data; " + STOP + "./stepped " + parts);
    assertThat(List.of(result.status(), result.out()))
        .as(result.err())
        .containsExactly(STATUS, "done\n");
    return result.err();
  }

  @Test
  void theFirstCommandWorksForAnOrdinaryUserInAContainer() {
    String first = sh(folder, "grep -m 1 -o 'bin/unspool run [^#]*' $1/README.md", PROJECT).strip();
    String line = first.replaceAll("bin/|examples/", "\\$1/$0");
    Result result =
        run(folder, "mkdir -m 777 first; cd first; " + ordinary + "../denied " + line, PROJECT);
    assertThat(result.status()).as(result.err()).isZero();
    assertThat(result.err()).contains("samples come from stopping threads: no kernel frames");
    assertThat(result.out())
        .contains("whole", "main > first")
        .containsPattern("% +fifth +\\(nested\\)")
        .doesNotContain("cc1");
  }

  @ParameterizedTest
  @CsvSource({
    "signals masked, signals masked",
    "blocking transfers, blocking transfers",
    "server undisturbed, server undisturbed",
    "family jobs debugged, executed jobs debugged"
  })
  void theProgramNoticesNothing(String parts, String sampled) {
    record(parts);
    assertThat(sh(folder, "perf script -G -F comm")).contains(sampled.split(" ", -1));
  }

  @Test
  void theProgramOutlivesARecorderThatIsKilledWhileItHoldsAThread() {
    assertThat(run(folder, STOP + "-o killed ./stepped orphan | cat").out()).isEqualTo("done\n");
  }

  @Test
  void aStackIsReadWholeHoweverDeep() {
    record("deep deep");
    assertThat(Stacks.startingIn("work", Stacks.printedBy("unspool script", folder)))
        .isNotEmpty()
        .allMatch(stack -> stack.matches("work plain( descend){3001} deep" + ROOT));
  }

  @Test
  void aProcessWhoseParentHasEndedIsFollowed() {
    sh(folder, STOP + "-o orphans sh -c '(sleep 0.1 && exec ./stepped plain &) | cat'");
    assertThat(sh(folder, "unspool script -i orphans -G -F comm,ip,sym"))
        .containsPattern("plain .* work");
  }

  @Test
  void aLibraryIsNotTakenForTheOneThatLayThereBefore() {
    String line =
        """
        gcc -shared -fPIC -DFIRST=spin -DSECOND=idle -o one $1 && gcc -shared -fPIC -DFIRST=idle -DSECOND=spin -o two $1 &&
        gcc -o plugins $1 && $2 -o plugins.data ./plugins ./one ./two && unspool script -i plugins.data -G -F ip,sym,dso
        """;
    Path source = PROJECT.resolve("cli/src/test/resources/dev/unspool/cli/plugins.c");
    assertThat(sh(folder, line, source, STOP))
        .containsPattern("spin .*/one\\)")
        .containsPattern("spin .*/two\\)")
        .doesNotContain(" idle ");
  }

  @Test
  void onlyTheTimeOnACpuCounts() {
    record("undisturbed plain");
    long nanos =
        number("Event count \\(approx.\\): (\\d+)", sh(folder, "perf report --stdio -g none"));
    assertThat(nanos / 1_000_000).as("of 300 ms of work and 400 of sleep").isBetween(280L, 450L);
  }

  /**
   * Its functions count from the frame pointer, which the kernel does not tell of a waiting thread.
   */
  @ParameterizedTest
  @ValueSource(strings = {"", "../denied "})
  void theFirstScreenOfADeadlockShowsWhereEachThreadWaits(String through) {
    String line =
        """
        cd $(mktemp -dp .); chmod 777 .; mkfifo ready; $1 ../stuck >ready & trap "kill $!" EXIT; read <ready
        $1 $2 unspool run -p $! --duration 1s
        """;
    assertThat(sh(folder, line, ordinary, through))
        .containsPattern("stuck \\d+  \\(stuck.c:24\\)\n.* main > audit > .*lock")
        .containsPattern("stuck \\d+  \\(stuck.c:13\\)\n.* transfer > .*lock")
        .containsPattern("3 threads: worker .*\n.* idle > .*pause");
  }

  @ParameterizedTest
  @CsvSource({
    "./denied unspool record --sampler events, seccomp",
    "./denied unspool record -e page-faults, but not page-faults",
    "unspool record --sampler ticks, 'give events, stops or auto'"
  })
  void whatCannotBeHadIsNamed(String line, String message) {
    Result result = run(folder, line + " true");
    assertThat(result.status()).isNotZero();
    assertThat(result.err()).contains(message);
  }
}
