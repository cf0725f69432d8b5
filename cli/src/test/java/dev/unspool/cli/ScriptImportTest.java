package dev.unspool.cli;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.testing.Tools.Result;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The text of a real recording gives the profile that the recording gives. */
class ScriptImportTest {
  private static final String EXPORT = "unspool export --threads merged --no-inline";

  @TempDir static Path folder;
  private static String direct;

  @BeforeAll
  static void record() {
    require("gcc", "perf");
    write(
        folder,
        "spin.c",
        """
        static volatile long sink;
        static inline __attribute__((always_inline)) void spin(long n) { while (n--) sink++; }
        __attribute__((noinline)) void inner(void) { spin(20000000); }
        __attribute__((noinline)) void outer(void) { inner(); spin(10000000); }
        void _start(void) { outer(); __builtin_trap(); }
        """);
    sh(
        folder,
        "gcc -g -O0 -static -nostdlib -Wl,--build-id -o 'my app 2' spin.c && ulimit -c 0; perf"
            + " record -q -N --no-bpf-event -e cpu-clock:u -g --sample-cpu --user-regs './my app"
            + " 2'; test -s perf.data");
    direct = sh(folder, EXPORT);
    assertThat(direct).contains("_start;outer;inner ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "perf script --no-inline",
        "perf script --no-inline --header --ns --show-mmap-events --show-task-events -F"
            + " +pid,+misc,+uregs | gzip",
        "perf script --no-inline -F comm,period,ip,sym",
        "perf script --no-inline -F -time,+srcline | zstd",
        "unspool script -F +srcline,+end,+origin"
      })
  void inAnyLayout(String command) {
    require("gzip", "zstd");
    Result result = run(folder, command + " 2>/dev/null | " + EXPORT);
    assertThat(result.output()).isEqualTo(direct);
    assertThat(result.err()).isEmpty();
  }

  @Test
  void withThreadsTimesAndInlinedFunctions() {
    String export = "unspool export --threads id --time 50%/2";
    assertThat(sh(folder, "unspool script --ns | " + export))
        .isEqualTo(sh(folder, export))
        .contains("my app 2 ", ";spin ");
  }

  @Test
  void withoutChains() {
    String ownCosts = " --format csv | awk -F, '$3 > 0 { print $2, $3, $6 }' | sort";
    assertThat(sh(folder, "perf script -G | " + EXPORT + ownCosts))
        .isEqualTo(sh(folder, EXPORT + ownCosts));
  }

  @Test
  void textWithoutCallChainsIsReportedWithoutChildren() {
    String report =
        "printf 'app 7 1.000001: 5 cycles:%b4005d0 spin+0x4 (/bin/app)\\n' \"$1\" | unspool report";
    assertThat(sh(folder, report, " ")).contains("# Overhead", "spin").doesNotContain("Children");
    assertThat(sh(folder, report, "\n\t          ")).contains("# Children", "spin");
  }
}
