package dev.unspool.cli;

import static dev.unspool.cli.FdoCompilersTest.BRANCHES;
import static dev.unspool.cli.FdoCompilersTest.COPY;
import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.toolchain;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The kinds of build that a current clang offers, beside its llvm-profgen. */
class FdoClangTest {
  private static final String FDO = "unspool fdo --binary a.out --format llvm -o ";
  private static final String PROBES = "-fpseudo-probe-for-profiling";

  @TempDir Path dir;

  private String withLlvm(String line) {
    return sh(dir, "PATH=$2:$PATH; " + line, PROJECT, toolchain("llvm"));
  }

  /** Gives how many counts the compiler applies. */
  private long agreesWithLlvmProfgen(String flags) {
    require("perf");
    String build = "clang -O2 -g dispatch.c " + flags;
    String said =
        withLlvm(
            (COPY + build + " -fuse-ld=lld -Wl,--build-id && " + BRANCHES + "-F 2000 ./a.out && ")
                + (FDO + "ours && llvm-profgen --binary=a.out --perfdata=perf.data -o theirs && ")
                + "llvm-profdata overlap --sample ours theirs && for p in ours theirs; do echo $p $("
                + (build + " -c -fprofile-sample-use=$p -Rpass-analysis=sample-profile 2>&1")
                + " | grep -c Applied); done");
    assertThat(Subject.number("profile similarity: (\\d+)", said)).isGreaterThanOrEqualTo(97);
    long applied = Subject.number("\nours (\\d+)", said);
    assertThat(applied).isGreaterThanOrEqualTo(Subject.number("\ntheirs (\\d+)", said));
    return applied;
  }

  @Test
  void basicBlockSectionsAreOneFunction() {
    assertThat(agreesWithLlvmProfgen("-fdebug-info-for-profiling -fbasic-block-sections=all"))
        .isPositive();
    assertThat(sh(dir, "cat ours")).contains("dispatch:").doesNotContain("__part");
  }

  @Test
  void flowSensitiveDiscriminatorsGetTheBinaryFormat() {
    assertThat(agreesWithLlvmProfgen("-fdebug-info-for-profiling -mllvm -enable-fs-discriminator"))
        .isPositive();
    assertThat(withLlvm("llvm-profdata show --sample --show-sec-info-only ours"))
        .contains("fs-discriminator");
    require("script");
    assertThat(run(dir, "script -qec '" + FDO + "-' /dev/null").out())
        .contains("is not for a terminal");
  }

  /** Only under {@code multiples} does leaf always store. That reaches it by a tail call. */
  private static final String CALLERS =
      """
      #include <time.h>
      #define KEEP __attribute__((noinline))
      volatile long sink;
      KEEP long leaf(long x) { if (x % 4 == 0) sink = x; return x + 1; }
      static long wrapped(long x) { return leaf(x | 1) + 1; }
      KEEP long odd(long x) { return wrapped(x) + 1; }
      KEEP long multiples(long x) { return leaf(4 * x); }
      int main(void) {
        while (clock() < CLOCKS_PER_SEC / 2)
          for (long i = 0; i < 2000000; i++) sink = odd(i) + multiples(i);
      }
      """;

  private static final String AS_TEXT = "llvm-profdata merge --sample --text ";

  @Test
  void contextsNeedNoFramePointersAndSurviveMerging() {
    write(dir, "p.c", CALLERS);
    String build = "clang -O2 -g -fno-unique-internal-linkage-names -Wl,--build-id p.c " + PROBES;
    String profile =
        withLlvm(
            (build + " && " + BRANCHES + "-g -F 2000 ./a.out && " + FDO + "ours && ")
                + ("unspool merge -o sum perf.data && " + FDO + "merged -i sum && ")
                + ("cmp ours merged && " + AS_TEXT + "ours"));
    String header = "(?m)^\\[main:\\d+ @ %s @ leaf\\]:\\d+:\\d+\n 1: [1-9]\\d*\n 2: ";
    assertThat(profile)
        .containsPattern(header.formatted("odd:\\d+ @ wrapped:\\d+") + "0\n")
        .containsPattern(header.formatted("multiples:\\d+") + "[1-9]");
    assertThat(profile.split("leaf]", -1)).hasSize(3);
    assertThat(
            withLlvm(build + " -c -fprofile-sample-use=ours -Rpass-analysis=sample-profile 2>&1"))
        .containsPattern("Applied [1-9]\\d* samples from profile \\(ProbeId");

    String plain = "unspool record -q -N -g -e cpu-clock:u -o plain ./a.out && ";
    assertThat(withLlvm(plain + FDO + "timed -i plain && " + AS_TEXT + "timed"))
        .containsPattern("multiples:\\d+ @ leaf]");
  }

  /** It needs frame pointers, and a perf that prints addresses where that of Debian has offsets. */
  @Test
  void contextsAgreeWithLlvmProfgen() {
    write(dir, "p.c", CALLERS);
    String overlap =
        withLlvm(
            ("clang -O2 -g -no-pie -fno-omit-frame-pointer -Wl,--build-id p.c " + PROBES + " && ")
                + (BRANCHES + "--call-graph fp -F 2000 ./a.out && " + FDO + "ours && ")
                + "unspool script -F ip,brstack --show-mmap-events --no-inline > script && "
                + "llvm-profgen --binary=a.out --perfscript=script --csspgo-preinliner=0"
                + " --gen-cs-nested-profile=0 -o theirs && llvm-profdata overlap --sample ours theirs");
    assertThat(Subject.number("profile similarity: (\\d+)", overlap)).isGreaterThanOrEqualTo(95);
  }

  @Test
  void probesWithoutStacks() {
    assertThat(agreesWithLlvmProfgen(PROBES)).isPositive();
    assertThat(withLlvm("llvm-profdata merge --sample --text ours"))
        .containsPattern("(?m)^ \\d+: _ZL5blendl.__uniq.\\d+:[1-9]")
        .contains("!CFGChecksum");
  }
}
