package dev.unspool.cli;

import static dev.unspool.cli.FdoCompilersTest.BRANCHES;
import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.toolchain;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each release of GCC that the guide names reads a profile of what it built. */
class FdoGccTest {
  private static final String TRAIN =
      BRANCHES + "-F 2000 ./a.out && unspool fdo --binary a.out --format gcc -o a.afdo";

  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(ints = {11, 12, 13, 14, 15, 16})
  void findsOutlinedFunctions(int release) {
    String compiler = "g++-" + release;
    if (release <= 12) {
      require(compiler);
    } else {
      Path tools = toolchain(release == 16 ? "gcc" : "gcc" + release);
      compiler = tools + "/g++ -Wl,-rpath," + tools + "/../lib";
    }
    String build =
        compiler
            + " -std=c++20 -O2 -g -fopenmp $1/cli/src/test/resources/dev/unspool/cli/outlined.cc ";
    String dump =
        sh(
            dir,
            (build + "&& " + TRAIN + " --gcc-version $2 && ")
                + (build + "-c -fauto-profile=a.afdo -fdump-ipa-afdo-blocks-details=dump && ")
                + "grep -E '^;;   basic block|^  [a-z]+(\\[.*\\])? =' dump",
            PROJECT,
            release);
    for (String store : List.of("region", "resumed", "called", "inlined", "to\\[i")) {
      assertThat(dump).containsPattern("count [1-9]\\d+ \\(auto FDO.*\n  " + store);
    }
    if (release == 16) { // four at a time, in a quarter of the time
      assertThat(countAt("to\\[i", dump) / countAt("region", dump)).isBetween(0.4, 2.5);
    }
  }

  private static double countAt(String store, String dump) {
    return (double) Subject.number("count (\\d+) \\(auto FDO.*\n  " + store, dump);
  }

  /** Gives the profile of {@code work} as GCC 16 has read it, with lines from its first. */
  private String trainedOn(String source) {
    write(dir, "p.c", source);
    return sh(
        dir,
        "$1/gcc -O2 -g p.c && "
            + TRAIN
            + " && $1/gcc -O2 -g -S p.c -fauto-profile=a.afdo -fdump-ipa-afdo-details=dump"
            + " && sed -n '/^Annotating BB.* work/,/Looking up/p' dump",
        toolchain("gcc"));
  }

  @Test
  void aLongLoopOfAFunctionThatIsCalledOnceIsNotCold() {
    String profile =
        trainedOn(
            """
            volatile int sink;
            __attribute__((noipa)) void work(int n) {
              if (n > 5)
                for (int i = 0; i < n; i++) sink = i;
            }
            int main(void) { work(1000000000); }
            """);
    assertThat(profile).containsPattern("head:[1-9]").doesNotContainPattern("(?m): 0$");
    assertThat(sh(dir, "cat p.s")).doesNotContain("work.cold");
  }

  /** The second test has no instruction, since each arm of the first knows its outcome. */
  @Test
  void aStatementRanAsOftenAsAllItsCopies() {
    String profile =
        trainedOn(
            """
            volatile int sink, other;
            __attribute__((noipa)) void work(int n) {
              if (n & 1) other = 1;
              sink = 2;
              if (n & 1) other = 3;
            }
            int main(void) { for (int i = 0; i < 300000000; i++) work(i); }
            """);
    long calls = Subject.number("head:(\\d+)", profile);
    for (int line = 1; line <= 3; line++) {
      assertThat(Subject.number("\n  " + line + ": (\\d+)", profile))
          .isBetween(calls * 3 / 4, calls * 4 / 3);
    }
  }

  @Test
  void theOutlinedPartOfAFunctionCountsForItsLines() {
    String profile =
        trainedOn(
            """
            volatile int sink;
            static void work(int n) {
              if (n & 1) return;
              for (int i = 0; i < 9; i++) {
                %s
              }
            }
            void (*volatile hook)(int) = work;
            int main(void) {
              for (int i = 0; i < 2000000; i++) i < sink - 9 ? work(1) : hook(i);
            }
            """
                .formatted("sink = i;".repeat(100)));
    assertThat(profile).containsPattern("\n  3: \\d{3}").doesNotContain(": work");
  }

  @Test
  void keepsStaticFunctionsApart() {
    String source =
        """
        extern volatile int sink;
        static __attribute__((noinline)) void work(int n) {
          for (int i = 0; i < n; i++)
            sink = i + STEP;
        }
        void NAME(int n) { work(n); }
        """;
    write(dir, "hot.c", source.replace("NAME", "hot").replace("STEP", "1"));
    write(dir, "warm.c", source.replace("NAME", "warm").replace("STEP", "2"));
    write(
        dir,
        "main.c",
        """
        volatile int sink;
        void hot(int), warm(int);
        int main(void) { for (int i = 0; i < 600000; i++) hot(900), warm(100); }
        """);
    String totals =
        sh(
            dir,
            "$1/gcc -O2 -g *.c && "
                + TRAIN
                + " && for f in hot warm; do $1/gcc -O2 -g -c $f.c -fauto-profile=a.afdo"
                + " -fdump-ipa-afdo-details=dump && echo $f $(grep -A2 '^Annotating BB.* work' dump);"
                + " done",
            toolchain("gcc"));
    assertThat(Subject.number("hot .* total:(\\d+)", totals))
        .isGreaterThan(3 * Subject.number("warm .* total:([1-9]\\d*)", totals));
  }
}
