package dev.unspool.cli;

import static dev.unspool.cli.FdoCompilersTest.BRANCHES;
import static dev.unspool.cli.FdoCompilersTest.COPY;
import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SampleType;
import dev.unspool.testing.MadeRecording;
import dev.unspool.testing.Tools.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How `fdo` finds a binary in a recording, and what it says where it cannot. */
class FdoBinariesTest {
  private static final String FDO = "unspool fdo --format llvm -o - --binary ";
  private static final long TEXT = 0xffffffff81000000L;
  private static final long SLIDE = 0x2400000;

  /** The first attribute's {@code branch_sample_type} in a made file with one event. */
  private static final int BRANCH_TYPE_AT = 104 + 8 + 72;

  private static final byte ANY_BRANCH = 8;
  private static final byte ANY_CALL = 16;

  /** Line 2 is at byte 0, line 3 at byte 5 and line 4 at byte 10, whatever the compiler. */
  private static final String KERNEL =
      """
      __attribute__((naked)) void _text(void) {
        asm("xor %eax, %eax; nop; nop; nop");
        asm("jmp 1f; nop; 1: jne _text");
        asm("ret");
      }
      """;

  @TempDir Path dir;

  @BeforeEach
  void needsACompiler() {
    require("gcc", "clang");
  }

  private String failure(String line) {
    Result result = run(dir, line);
    assertThat(result.status()).as(result.err()).isNotZero();
    assertThat(result.out()).isEmpty();
    return result.err();
  }

  @Test
  void findsALibraryOfMixedAndSplitDwarfInEachProcess() {
    write(
        dir,
        "outer.c",
        """
        long work(long);
        long outer(void) {
          long sum = 0;
          for (int i = 0; i < 3000000; i++)
            sum += work(5);
          return sum;
        }
        """);
    write(dir, "main.c", "long outer(void); int main(void) { return !outer(); }");
    sh(
        dir,
        COPY
            + "gcc -O2 -fPIC -DLIBRARY -gdwarf-5 -gsplit-dwarf -c dispatch.c && gcc -O2 -fPIC"
            + " -gdwarf-4 -c outer.c && gcc -shared -o libwork.so dispatch.o outer.o && gcc main.c"
            + " -o main -L. -lwork -Wl,-rpath,$PWD && "
            + BRANCHES
            + "sh -c './main & ./main; wait'",
        PROJECT);
    String[] pids =
        sh(dir, "unspool script -F pid,dso,ip | awk '/libwork/ { print $1 }' | sort -u")
            .split("\n", -1);
    assertThat(pids).hasSize(3);
    String whole = sh(dir, FDO + "libwork.so");
    assertThat(whole).contains("outer:", " blend:").containsPattern("(?m)^work:\\d+:[1-9]");
    long sum = 0;
    for (int i = 0; i < 2; i++) {
      sum += Subject.number("usual:(\\d+):", sh(dir, FDO + "libwork.so --pid " + pids[i]));
    }
    assertThat(Subject.number("usual:(\\d+):", whole)).isCloseTo(sum, withinPercentage(15));
    assertThat(
            sh(
                dir,
                "unspool archive -o all.zip >&2 && mkdir gone && mv *.so gone && rm *.dwo && "
                    + FDO
                    + "libwork.so -i all.zip"))
        .isEqualTo(whole);
    assertThat(run(dir, FDO + "gone/libwork.so").err())
        .contains("has no debug information on its function", ".dwo");
  }

  @Test
  void saysWhyAProfileIsEmptyOrThin() {
    sh(
        dir,
        COPY
            + "clang -O2 -g -Wl,--build-id dispatch.c -o full && strip -g -o bare full && strip -o"
            + " app full && mkdir new && clang -O2 -gline-tables-only -Wl,--build-id dispatch.c -o"
            + " new/app && unspool record -q -N -e cpu-clock:u -F 200 ./app",
        PROJECT);
    Result thin = run(dir, FDO + "full");
    assertThat(thin.output()).contains("dispatch:");
    assertThat(thin.err())
        .containsPattern("\\d+% of \\d+ samples \\(cpu-clock:u\\) fell in full")
        .contains("is thin");
    assertThat(failure(FDO + "bare")).contains("bare has no debug information");
    assertThat(failure(FDO + "app")).contains("has no symbols");
    assertThat(failure(FDO + "new/app")).contains("another build of app", "its build id is");
    assertThat(failure(FDO + "new/app --ignore-build-id")).contains("-fdebug-info-for-profiling");
    assertThat(failure(FDO + "/bin/sh"))
        .containsPattern("none of the \\d+ samples .* They are in app");
    assertThat(failure(FDO + "dispatch.c")).contains("not an ELF file");
    assertThat(failure(FDO + "full -o perf.data")).contains("would replace");
    assertThat(failure(FDO + "full -o out --pid 1")).contains("has no samples");
    assertThat(dir.resolve("out")).doesNotExist();
  }

  @Test
  void aTerminalGetsNoBinaryFormatAndNoControlCharacter() {
    require("script");
    write(dir, "main.c", "int main(void) { for (volatile int i = 0; i < 50000000; i++); }");
    sh(
        dir,
        "gcc -g main.c && objcopy --redefine-sym main=$'ma\\ein' a.out"
            + " && unspool record -q -N -e cpu-clock:u ./a.out");
    String onTerminal = "script -qec \"" + FDO + "a.out --format $1\" /dev/null";
    assertThat(sh(dir, onTerminal, "bolt")).contains("ma\\x1bin");
    assertThat(run(dir, onTerminal, "gcc").out()).contains("GCC's format is not for a terminal");
  }

  /** The kernel has turned the jump on line 3 into a no-op. */
  @Test
  void undoesKaslrAndAllowsForPatchedJumps() throws IOException {
    write(dir, "kernel.c", KERNEL);
    sh(
        dir,
        "gcc -g -fcf-protection=none -nostdlib -static -Wl,-e_text,-Ttext=0xffffffff81000000"
            + " kernel.c -o vmlinux");
    long start = TEXT + SLIDE;
    MadeRecording made = new MadeRecording().event(SampleType.BRANCH_STACK, 0);
    made.side(
        RecordType.MMAP,
        MadeRecording.KERNEL,
        0,
        1,
        -1,
        0,
        start,
        4096L,
        start,
        "[kernel.kallsyms]_text");
    for (int time = 2; time < 12; time++) {
      made.sample(
          1, 7, time, start, 4L, start + 8, start, 1L, start + 8, start, 0L, start + 8, start, 0L,
          0L, 0L, 0L);
    }
    byte[] file = made.asFile(8);
    file[BRANCH_TYPE_AT] = ANY_BRANCH;
    Files.write(dir.resolve("perf.data"), file);
    assertThat(sh(dir, FDO + "vmlinux"))
        .startsWith("_text:200:0\n")
        .contains(" 1: 20\n 2: 20\n 3: 0\n");
    assertThat(sh(dir, FDO + "vmlinux --format bolt")).contains("1 _text 8 1 _text 0 10 30\n");
    assertThat(sh(dir, "unspool merge -o sum perf.data && " + FDO + "vmlinux -i sum"))
        .startsWith("_text:200:0\n");

    file[BRANCH_TYPE_AT] = ANY_CALL;
    Files.write(dir.resolve("perf.data"), file);
    Result calls = run(dir, FDO + "vmlinux --format bolt");
    assertThat(calls.output()).startsWith("no_lbr").endsWith("\n1 _text 0 10\n");
    assertThat(calls.err()).contains("do not show which code ran");
  }

  @Test
  void placesAKernelModule() throws IOException {
    write(dir, "kernel.c", KERNEL);
    sh(dir, "gcc -g -fcf-protection=none -c kernel.c -o my-fs.ko");
    long start = 0xffffffffc0000000L;
    MadeRecording made = new MadeRecording().event(0, 0);
    made.side(
        RecordType.MMAP,
        MadeRecording.KERNEL,
        0,
        1,
        -1,
        0,
        start,
        4096L,
        0L,
        "/absent/my-fs.ko.xz");
    Files.write(dir.resolve("perf.data"), made.sample(1, 7, 2, start + 8).asFile(8));
    assertThat(sh(dir, FDO + "my-fs.ko")).containsPattern(" 1: 0\n 2: [1-9]\\d*\n 3: 0\n");
  }
}
