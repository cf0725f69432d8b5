package dev.unspool.cli;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.testing.Tools.Result;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiffTest {
  @TempDir Path folder;

  /**
   * The cost is page faults, which each step causes with a chance of one in two: so there is noise
   * between runs, but none from the machine's other work.
   */
  @Test
  void twoRunsRaiseNoAlarmAndTheSlowerFunctionOfAnotherBuildComesFirst() {
    require("gcc");
    write(
        folder,
        "work.c",
        """
        #include <stdlib.h>
        #include <sys/mman.h>
        static char *page;
        #define WORK(name) __attribute__((noipa)) void name(int n) { \\
          while (n--) if (rand() % 2) { *(volatile char *) page = 1; madvise(page, 4096, MADV_DONTNEED); } }
        WORK(parse) WORK(plan) WORK(emit)
        int main(int argc, char **argv) {
          srand(atoi(argv[1]));
          page = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
          parse(30000); plan(PLAN); emit(20000);
        }
        """);
    sh(
        folder,
        "gcc -O1 -DPLAN=20000 -o old work.c && gcc -O2 -no-pie -DPLAN=22000 -o new work.c"
            + " && record() { unspool record -q -N -e page-faults:u -c 1 \"$@\"; }"
            + " && record -o slower.data ./new 3 && record ./old 1 && record ./old 2");

    assertThat(sh(folder, "unspool diff --fail-above 6"))
        .contains("# Old: perf.data.old", "No function's share changed", " plan  [old]\n")
        .doesNotContain("%*");
    Result slower = run(folder, "unspool diff perf.data slower.data --fail-above 3");
    assertThat(slower.out().lines().filter(line -> !line.startsWith("#")).findFirst().orElseThrow())
        .contains("%*")
        .endsWith(" plan  [new]");
    assertThat(slower.status()).isEqualTo(2);
    assertThat(slower.err()).contains("plan: self page-faults");
  }

  @Test
  void theTable() {
    write(folder, "old", "main;parse.isra.0 4000\nmain;plan 4000\nmain;cache 2000\nmain;rare 9\n");
    write(folder, "new", "main;parse 4020\nmain;plan 5000\nmain;log_[k] 500\n");
    assertThat(sh(folder, "unspool diff old new --absolute"))
        .isEqualTo(
            """
            # Old: old, 10,009 samples
            # New: new, 9,520 samples (-4.9%)
            #
            # Beyond sampling noise (*), the cost of 2 functions grew and that of 2 shrank.
            # In a function with a quarter of the samples, noise hides a change of under 8.9%.
            #
            # Self old    new  change            Total old    new  change            Function
                 4,000  5,000  +1,000* (+25.0%)      4,000  5,000  +1,000* (+25.0%)  plan
                     0    500    +500*    (new)          0    500    +500*    (new)  log  [kernel.kallsyms]

                 2,000      0  -2,000*   (gone)      2,000      0  -2,000*   (gone)  cache
                     0      0       0               10,009  9,520    -489*  (-4.9%)  main

                 4,000  4,020     +20                4,000  4,020     +20            parse
            """);
  }

  @Test
  void callChainsOnOneSideAloneRaiseNoAlarm() {
    require("gcc");
    write(
        folder,
        "work.c",
        """
        static volatile char pages[500][4096];
        void touch(void) { for (int i = 0; i < 500; i++) pages[i][0] = 1; }
        int main(void) { touch(); }
        """);
    sh(
        folder,
        "gcc -o work work.c && record() { unspool record -q -N -e page-faults:u -c 1 \"$@\"; }"
            + " && record -o flat ./work && record -g ./work");
    for (String old : List.of("flat", "<(unspool script -i flat)")) {
      Result result = run(folder, "unspool diff " + old + " perf.data --fail-above 50");
      assertThat(result.err()).contains("only one side has call chains");
      assertThat(result.out()).contains(" touch  [work]").doesNotContain("%*");
      assertThat(result.status()).isZero();
    }
    assertThat(run(folder, "rm work; unspool diff flat flat").err())
        .containsPattern("in a missing file:\n.*/work, build id");
  }

  @Test
  void thePageNamesTheBinaryThatTheTableNames() {
    write(folder, "both", "main;copy_[j] 1\nmain;read;copy_[k] 900\n");
    assertThat(sh(folder, "unspool diff both both -o change.html"))
        .contains("copy  [kernel.kallsyms]");
    assertThat(folder.resolve("change.html"))
        .content()
        .contains("{\"name\":\"[kernel.kallsyms]\",\"kind\":\"kernel\"}")
        .doesNotContain("{\"name\":\"[JIT]\"");
  }

  @Test
  void aCheckFailsThoughNobodyReadsTheTable() {
    write(folder, "old", "main;f 1000\nmain;g 1000\n");
    write(folder, "new", "main;f 2000\nmain;g 1000\n");
    // The new profile comes only when the pipe has lost its reader.
    Result result =
        run(
            folder,
            "mkfifo late; set -o pipefail;"
                + " unspool diff old late --fail-above 5 | { exec <&-; cat new >late; }");
    assertThat(result.err()).contains("f: self");
    assertThat(result.status()).isEqualTo(2);
  }

  @Test
  void aCheckThatCannotSeeDoesNotPass() {
    write(folder, "few", "main;f 100\nmain;g 300\n");
    write(folder, "many", "main;f 10000\nmain;g 30000\n");
    Result blind = run(folder, "unspool diff few few --fail-above 5");
    assertThat(blind.status()).isEqualTo(3);
    assertThat(blind.err())
        .contains("f: noise could hide", "samples a side, and there are 400 and 400");
    assertThat(run(folder, "unspool diff many many --fail-above 5").status()).isZero();
    assertThat(run(folder, "unspool diff few few").status()).isZero();
  }

  @Test
  void aFolderIsItsRunsAndNothingElse() {
    sh(folder, "mkdir old new empty");
    for (int run = 0; run < 4; run++) {
      String noisy = "main;noisy " + (8000 + 2000 * run) + "\nmain;rest 20000\n";
      write(folder, "old/" + run, "main;f 10000\n" + noisy);
      write(folder, "new/" + run, "main;f 12000\n" + noisy);
    }
    write(folder, "new/0.old", "main;f 99000\n");
    write(folder, "new/notes.txt", "Recorded on Tuesday.\n");
    write(folder, "new/faults", "[event faults];main;f 5\n");
    sh(folder, "rm old/3 && touch new/failed.data");
    Result result = run(folder, "unspool diff old new --absolute --fail-above 5");
    assertThat(result.out())
        .contains("# Old: old, 3 runs, 120,000 samples, 40,000 a run", "# New: new, 4 runs")
        .containsPattern("10,000 +12,000 +\\+2,000\\* .* f\n")
        .containsPattern("10,000 +11,000 +\\+1,000 .* noisy\n");
    assertThat(result.err())
        .contains("new/0.old", "new/notes.txt", "new/faults", "new/failed.data", "f: self")
        .doesNotContain("noisy");
    assertThat(result.status()).isEqualTo(2);
    assertThat(run(folder, "unspool diff old empty").err()).contains("no run to compare");
  }

  @Test
  void namesAreShortUnlessAskedFor() {
    String name = "sort<" + "std::pair<int, long>, ".repeat(9) + "int>";
    write(folder, "both", "main;" + name + " 5\n");
    assertThat(sh(folder, "unspool diff both both")).contains("  sort<...>\n");
    assertThat(sh(folder, "unspool diff both both --full-names")).contains(name);
  }

  @Test
  void eachEventIsComparedWithItsNamesake() {
    write(folder, "old", "[event cycles:pp];a 900\n[event faults];a 9\n[event misses];a 5\n");
    write(folder, "new", "[event faults];a 900\n[event cycles];a 900\n");
    Result result = run(folder, "unspool diff old new --absolute --fail-above 50%");
    assertThat(result.out())
        .containsSubsequence(
            "9 samples of faults", "900 samples of faults", "of cycles:pp", "of cycles\n");
    assertThat(result.err()).contains("only old has misses", "a: self faults from 9 to 900");
    assertThat(result.status()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "a a a;diff compares two profiles, but was given 3",
        "a a --fail-above much;a percentage such as 5",
        "a a -C nobody;no samples to compare: a has none that pass --comms",
        "a a -c ratio;perf's option -c is not supported",
        "a time --absolute;only shares can be compared",
        "a both;no event is in both: a has samples, and both has x, y"
      })
  void whatCannotBeComparedIsAnErrorAndNoPassedCheck(String line, String message) {
    write(folder, "a", "main;f 5\n");
    write(folder, "time", "[event cpu-clock];main;f 5000\n");
    write(folder, "both", "[event x];f 5\n[event y];f 5\n");
    Result result = run(folder, "unspool diff " + line);
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains(message);
  }
}
