package dev.unspool.cli;

import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The profiles beside those of LLVM's converters, and in the hands of their readers. */
class FdoCompilersTest {
  static final String COPY = "cp $1/cli/src/test/resources/dev/unspool/cli/dispatch.c . && ";
  static final String BRANCHES = "unspool record -q -N -b --software-branches --overhead 1000 ";
  private static final String CLANG = "clang -O2 -g -fdebug-info-for-profiling dispatch.c ";

  @TempDir static Path dir;

  @BeforeAll
  static void record() {
    require("gcc", "clang", "ld.lld");
    sh(
        dir,
        COPY
            + CLANG
            + "-fuse-ld=lld -Wl,--build-id -o by-clang && "
            + "gcc -O2 -g dispatch.c -Wl,--build-id,--emit-relocs -o by-gcc && "
            + (BRANCHES + "-o by-clang.data ./by-clang && ")
            + (BRANCHES + "-o by-gcc.data ./by-gcc && ")
            + "unspool record -q -N -e cpu-clock:u -F 10000 -o plain.data sh -c './by-clang;"
            + " ./by-gcc'",
        PROJECT);
  }

  /** Debian puts the version into the names of some of LLVM's tools. */
  private static String tool(String name) {
    String found =
        run(dir, "compgen -c $1 | grep -x \"$1[-0-9]*\" | sort -V | tail -1", name).out();
    assumeTrue(!found.isEmpty(), name + " is not installed");
    return found.strip();
  }

  private static String fdo(String recording, String binary, String format, String output) {
    return "unspool fdo -i %s.data --binary %s --format %s -o %s && "
        .formatted(recording, binary, format, output);
  }

  @Test
  void agreesWithLlvmProfgen() {
    require("perf", "llvm-profdata");
    for (String binary : List.of("by-clang", "by-gcc")) {
      String overlap =
          sh(
              dir,
              fdo(binary, binary, "llvm", "ours")
                  + "$1 --binary=$2 --perfdata=$2.data --format=text --output=theirs && "
                  + "llvm-profdata overlap --sample ours theirs",
              tool("llvm-profgen"),
              binary);
      assertThat(Subject.number("profile similarity: (\\d+)", overlap)).isGreaterThanOrEqualTo(98);
    }
  }

  @Test
  void clangPromotesTheUsualTarget() {
    String profile = sh(dir, fdo("by-clang", "by-clang", "llvm", "a.prof") + "cat a.prof");
    assertThat(profile)
        .containsPattern("(?m)^dispatch:\\d+:[1-9]\\d*\n(.*\n)? 1: \\d+ usual:\\d+ rare:\\d+$")
        .containsPattern("(?m)^ 1(\\.\\d+)?: blend:[1-9]\\d*\n  \\d")
        .containsPattern("(?m)^ 3(\\.\\d+)?: 0$")
        .containsPattern("(?m)^ 4\\.\\d+: [1-9]")
        .doesNotContain("unused");
    assertThat(
            sh(
                dir,
                CLANG
                    + "-c -fprofile-sample-use=a.prof -Rpass=. -Rpass-analysis=sample-profile"
                    + " 2>&1"))
        .containsPattern("Applied [1-9]\\d* samples from profile")
        .contains("Promote indirect call to usual");
  }

  @Test
  void gccAnnotatesItsBlocks() {
    for (String recording : List.of("by-gcc", "plain")) {
      String dump =
          sh(
              dir,
              fdo(recording, "by-gcc", "gcc", "a.afdo")
                  + "gcc -O2 -g -c dispatch.c -fauto-profile=a.afdo"
                  + " -fdump-ipa-afdo-blocks-details=dump && cat dump");
      assertThat(dump).containsPattern("count [1-9]\\d* \\(auto FDO\\)");
    }
  }

  @Test
  void gccFindsLambdasAndHiddenConstructors() {
    require("g++");
    String dump =
        sh(
            dir,
            "cp $1/cli/src/test/resources/dev/unspool/cli/lambdas.cc . && g++ -O2 -g lambdas.cc -o"
                + " lambdas && unspool record -q -N -e cpu-clock:u -F 10000 -o lambdas.data"
                + " ./lambdas && "
                + fdo("lambdas", "lambdas", "gcc", "lambdas.afdo")
                + "g++ -O2 -g -c lambdas.cc -fauto-profile=lambdas.afdo"
                + " -fdump-ipa-afdo-blocks-details=lambdas.dump &&"
                + " grep -E 'basic block|=.v.' lambdas.dump",
            PROJECT);
    for (String store : List.of("inlined", "called", "generic", "built")) {
      assertThat(dump).containsPattern("count [1-9]\\d* \\(auto FDO\\).*\n +" + store + " =");
    }

    var terse =
        run(
            dir,
            "mkdir terse && g++ -O2 -g1 lambdas.cc -o terse/lambdas && unspool fdo -i lambdas.data"
                + " --binary terse/lambdas --ignore-build-id --format llvm -o -");
    assertThat(terse.out()).as("-g1 has no closure types").doesNotContain("operator()");
    assertThat(terse.err()).contains("has no debug information on its function");
  }

  @Test
  void clangTakesPlainSamples() {
    assertThat(
            sh(
                dir,
                fdo("plain", "by-clang", "llvm", "b.prof")
                    + CLANG
                    + "-c -fprofile-sample-use=b.prof -Rpass-analysis=sample-profile 2>&1"))
        .containsPattern("Applied [1-9]\\d* samples from profile");
  }

  @Test
  void boltFindsItsOwnEdges() {
    require("perf");
    String inner =
        " | grep -E '^1 (dispatch/1|usual|rare|work) .* 1 (dispatch/1|usual|rare|work) ' | sort";
    String ours = sh(dir, fdo("by-gcc", "by-gcc", "bolt", "a.fdata") + "cat a.fdata" + inner);
    String theirs =
        sh(
            dir,
            "$1 --aggregate-only -p by-gcc.data -o b.fdata $PWD/by-gcc >&2 && cat b.fdata" + inner,
            tool("perf2bolt"));
    assertThat(ours).contains("1 dispatch/1 ");
    assertThat(ours.replaceAll("(?m) \\d+$", "")).isEqualTo(theirs.replaceAll("(?m) \\d+$", ""));
    String edge = "(?m)^1 work \\w+ 1 dispatch/1 0 0 (\\d+)";
    assertThat(Subject.number(edge, ours))
        .isCloseTo(Subject.number(edge, theirs), withinPercentage(15));
  }

  @Test
  void boltReordersBlocks() {
    for (String recording : List.of("by-gcc", "plain")) {
      String log =
          sh(
              dir,
              fdo(recording, "by-gcc", "bolt", "c.fdata")
                  + "$1 by-gcc -data=c.fdata -o bolted -lite=0 -reorder-blocks=ext-tsp 2>&1 &&"
                  + " ./bolted",
              tool("llvm-bolt"));
      assertThat(
              Subject.number("(\\d+) out of \\d+ functions in the binary .* have non-empty", log))
          .isGreaterThanOrEqualTo(3);
      assertThat(log).containsPattern("modified layout of [1-9]").doesNotContain("invalid");
    }
  }

  @Test
  void aRewrittenProgramGivesAProfileForTheOriginal() {
    String bolt = "$1 by-gcc -reorder-blocks=ext-tsp -split-functions -data=";
    String log =
        sh(
            dir,
            fdo("by-gcc", "by-gcc", "bolt", "first")
                + (bolt + "first -o lost >&2 && " + bolt + "first -enable-bat -o again >&2 && ")
                + (BRANCHES + "-o again.data ./again && " + fdo("again", "again", "bolt", "second"))
                + (bolt + "second -o third 2>&1 && cat second"),
            tool("llvm-bolt"));
    assertThat(log)
        .containsPattern("modified layout of [1-9]")
        .contains("\n1 dispatch/1 ")
        .doesNotContain("invalid (", ".cold");
    assertThat(run(dir, fdo("again", "lost", "bolt", "none") + "true").err())
        .contains("Give llvm-bolt -enable-bat");
  }

  @Test
  void addsRecordingsUpAsMergeDoes() {
    String once = sh(dir, "unspool fdo -i by-gcc.data --binary by-gcc --format llvm -o -");
    String twice =
        sh(
            dir,
            "cp by-gcc.data again.data && unspool fdo -i by-gcc.data again.data --binary by-gcc"
                + " --format llvm -o -");
    assertThat(Subject.number("usual:(\\d+):", twice))
        .isCloseTo(2 * Subject.number("usual:(\\d+):", once), withinPercentage(2));
    assertThat(
            sh(
                dir,
                "unspool merge -o sum by-gcc.data again.data && unspool fdo -i sum --binary by-gcc"
                    + " --format llvm -o -"))
        .isEqualTo(twice);
    var mixed =
        run(dir, "unspool fdo -i plain.data -i by-gcc.data --binary by-gcc --format llvm -o -");
    assertThat(mixed.output()).isEqualTo(once);
    assertThat(mixed.err()).contains("of plain.data is not used");
  }

  @Test
  void refusesBranchesOfOtherCode() {
    var result =
        run(
            dir,
            "mkdir other && gcc -O0 -g dispatch.c -o other/by-gcc && unspool fdo -i by-gcc.data"
                + " --binary other/by-gcc --ignore-build-id --format llvm -o other/out");
    assertThat(result.status()).isNotZero();
    assertThat(result.err()).contains("do not fit its instructions");
  }
}
