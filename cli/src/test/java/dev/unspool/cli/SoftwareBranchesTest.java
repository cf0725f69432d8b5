package dev.unspool.cli;

import static dev.unspool.cli.Subject.RECORD;
import static dev.unspool.cli.Subject.ROOT;
import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.testing.Tools.Result;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** stepped.c checks that it is treated as ever, and these tests what was recorded of it. */
class SoftwareBranchesTest {
  private static final String STEP = RECORD + "--software-branches --overhead 10000 ";
  private static final int STATUS = 7;

  @TempDir static Path folder;

  /** As objdump shows them, by address. */
  private static final NavigableMap<Long, String> INSTRUCTIONS = new TreeMap<>();

  private record Entry(long from, long to, String type) {
    static Entry of(String text) {
      String[] parts = text.split("/", -1);
      return new Entry(Long.decode(parts[0]), Long.decode(parts[1]), parts[6]);
    }
  }

  @BeforeAll
  static void build() {
    require("gcc", "perf", "objdump");
    assumeTrue(System.getProperty("os.arch").equals("amd64"), "the checks know only x86-64");
    String listing =
        sh(
            folder,
            "gcc -O1 -g -gdwarf-4 -static -pthread -fno-omit-frame-pointer -Wl,--build-id -o"
                + " stepped $1/cli/src/test/resources/dev/unspool/cli/stepped.c && objdump -d"
                + " --no-show-raw-insn stepped | sed -n 's/^ *\\([0-9a-f]*\\):\\t/\\1 /p'",
            PROJECT);
    for (String line : listing.lines().toList()) {
      String[] parts = line.split(" ", 2);
      INSTRUCTIONS.put(
          Long.parseLong(parts[0], 16), parts[1].replaceAll("^(notrack|bnd|addr32|repz) ", ""));
    }
  }

  /** Gives what the recorder said. */
  private static String record(String line) {
    Result result = run(folder, STEP + line);
    assertThat(List.of(result.status(), result.out()))
        .as(result.err())
        .containsExactly(STATUS, "done\n");
    return result.err();
  }

  private static List<List<Entry>> stacks(String filter) {
    return sh(folder, "perf script -G -F comm,event,brstack | grep $1", filter)
        .lines()
        .map(line -> Arrays.stream(line.split(" ", -1)).filter(word -> word.startsWith("0x")))
        .map(words -> words.map(Entry::of).toList())
        .toList();
  }

  /** Each entry is a branch to its own target, and the code falls through to the next entry. */
  private static void assertPossible(List<Entry> stack) {
    for (int i = 0; i < stack.size(); i++) {
      Entry entry = stack.get(i);
      String branch = INSTRUCTIONS.get(entry.from());
      if (entry.from() > INSTRUCTIONS.lastKey() || entry.to() > INSTRUCTIONS.lastKey()) {
        continue; // the vdso
      }
      assertThat(INSTRUCTIONS).containsKey(entry.to());
      assertThat(branch)
          .matches("ret.*|(j|call|loop)\\w* +(\\*.*|" + Long.toHexString(entry.to()) + " .*)");
      boolean endsHandler = INSTRUCTIONS.get(entry.to()).matches("mov +\\$0xf,%rax");
      if (branch.startsWith("ret") && !endsHandler) {
        assertThat(INSTRUCTIONS.lowerEntry(entry.to()).getValue()).startsWith("call");
      }
      if (i > 0) {
        assertThat(INSTRUCTIONS.subMap(entry.to(), stack.get(i - 1).from()).values())
            .noneMatch(passed -> passed.matches("(jmp|call|ret).*"));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "signals, signals",
    "blocking dozing, blocking dozing",
    "family jobs racing, thread forked executed jobs racing",
    "flags restartable masked, flags masked"
  })
  void theProgramNoticesNothingAndEveryEntryIsPossible(String parts, String sampled) {
    record("-b ./stepped " + parts);
    assertThat(sh(folder, "perf script -F comm")).contains(sampled.split(" ", -1));
    stacks(".").forEach(SoftwareBranchesTest::assertPossible);
  }

  @Test
  void theProgramOutlivesARecorderThatIsKilledWhileItHoldsAThread() {
    assertThat(run(folder, STEP + "-b ./stepped orphan | cat").out()).isEqualTo("done\n");
  }

  @Test
  void samplesWithoutBranchesAreMentioned() {
    write(
        folder,
        "loop.c",
        "#include <time.h>\nint main() { while (clock() < 300000) for (volatile int i = 0; i < 10000000; i++) {} }");
    String line = "gcc -static -o loop loop.c && " + STEP + "-j any_call,u ./loop 2>&1";
    assertThat(sh(folder, line)).contains(" samples have no branch");
  }

  /** By its instructions it would take ten times as many. */
  @Test
  void theWeightsOfASlowLoopAddUpToItsBranches() {
    write(
        folder,
        "slow.c",
        """
        volatile double x = 2;
        int main(void) {
          double y = x;
          for (long i = 0; i < 50000000; i++) asm("sqrtsd %0, %0; divsd %1, %0; sqrtsd %0, %0" : "+x"(y) : "x"(0.3));
          x = y;
        }
        """);
    String sum = "unspool script -F weight | awk '{ sum += $1 } END { print int(sum / 1e6) }'";
    String millions = sh(folder, "gcc -O2 -static -o slow slow.c && " + STEP + "./slow && " + sum);
    assertThat(Long.parseLong(millions.strip())).isBetween(25L, 100L);
  }

  /** The processor is the judge: a wrong result or flag would have a sample begun again. */
  @Test
  void theEmulatorAgreesWithTheProcessor() {
    assertThat(
            record("-F 4000 --call-graph fp -e cpu-clock/max-branches=100/ ./stepped arithmetic"))
        .doesNotContain("begun again");
    assertThat(stacks("arithmetic")).anyMatch(stack -> stack.size() == 100);
  }

  @Test
  void eachEventHasItsOwnDepthAndFilter() {
    record(
        "-j any,save_type -e cpu-clock/name=deep/,task-clock/max-stack=4,name=shallow/"
            + ",cpu-clock/branch_type=ind_call+any_ret+save_type,name=filtered/"
            + ",page-faults/branch_type=no/ ./stepped plain plain");
    assertThat(stacks("deep").stream().mapToInt(List::size).max()).hasValue(32);
    assertThat(stacks("shallow").stream().mapToInt(List::size).max()).hasValue(4);
    assertThat(stacks("deep").stream().flatMap(List::stream).map(Entry::type))
        .contains("COND", "CALL", "IND_CALL", "RET");
    assertThat(stacks("filtered").stream().flatMap(List::stream).map(Entry::type))
        .containsOnly("IND_CALL", "RET");
  }

  @ParameterizedTest
  @CsvSource({"dwarf, work plain" + ROOT, "fp, work plain main .*"})
  void theStackIsThatAtTheNewestBranch(String graph, String callers) {
    record("-b --call-graph " + graph + " ./stepped plain");
    assertThat(Stacks.startingIn("work", Stacks.printedBy("unspool script", folder)))
        .anyMatch(stack -> stack.matches(callers));
    assertThat(sh(folder, "perf script -G -F ip,brstack | awk 'NF == 33 { print $1, $2 }'").lines())
        .isNotEmpty()
        .anyMatch(line -> line.matches("(\\w+) 0x\\w+/0x\\1/.*"));
  }

  @Test
  void aRunningProcessIsLetGoAtTheEnd() {
    sh(
        folder,
        "sh -c 'while :; do :; done' & trap \"kill $!\" EXIT; "
            + STEP
            + "--duration 0.5s -p $! && grep -q 'TracerPid:.0' /proc/$!/status");
    assertThat(stacks("sh")).anyMatch(stack -> stack.size() == 32);
  }

  @Test
  void aClockThatNeverTicksDoesNotSpoilTheSummary() {
    assertThat(record("-e cpu-clock/period=100000000000/,task-clock ./stepped plain"))
        .contains("stepping added");
  }

  @ParameterizedTest
  @CsvSource({
    "record, 30, raise both -F and",
    "run, 30, raise both -F and",
    "record, 1, for longer or"
  })
  void theAdviceSuitsTheNumberOfProcesses(String command, int processes, String advice) {
    String line =
        "unspool $1 -N --software-branches -F 1 sh -c \"for i in $(seq -s ' ' $2); do /bin/true; done\" 2>&1";
    assertThat(sh(folder, line, command, processes)).contains(advice);
  }

  @Test
  void aThreadThatIsKilledWhileItIsHeldIsNoFailure() {
    write(
        folder,
        "brief.c",
        """
        #include <pthread.h>
        #include <unistd.h>
        void *spin(void *unused) { for (;;); }
        int main(void) { pthread_t t; pthread_create(&t, 0, spin, 0); usleep(3000); }
        """);
    String line = "-F 4000 sh -c 'for i in $(seq 200); do ./brief; done' 2>&1";
    assertThat(sh(folder, "gcc -pthread brief.c -o brief && " + STEP + line))
        .doesNotContain("32-bit");
  }

  @Test
  void aProgramOf32BitsIsNamedAsTheCause() {
    write(
        folder,
        "narrow.s",
        "_start: mov $300000000, %ecx; 1: dec %ecx; jnz 1b; mov $1, %eax; mov $0, %ebx; int $0x80\n");
    assumeTrue(
        run(folder, "gcc -m32 -static -nostdlib narrow.s -o narrow && ./narrow").status() == 0,
        "32-bit programs do not run");
    assertThat(sh(folder, STEP + "./narrow 2>&1")).contains("the thread runs 32-bit code");
  }

  @Test
  void boltReadsTheFile() {
    require("perf2bolt-15");
    record("-b ./stepped plain");
    assertThat(
            sh(
                folder,
                "perf2bolt-15 --aggregate-only -p perf.data -o edges stepped >&2; cat edges"))
        .containsPattern("(?m)^1 work \\w+ 1 odd 0 0 [1-9]");
  }

  @Test
  void llvmProfgenReadsTheFile() {
    require("llvm-profgen-14");
    record("-b ./stepped plain");
    assertThat(
            sh(
                folder,
                "llvm-profgen-14 --binary=stepped --perfdata=perf.data --format=text --output=-"))
        .containsPattern("(?m)^work:[1-9]")
        .containsPattern(" odd:[1-9]");
  }

  @ParameterizedTest
  @CsvSource({
    "-b -e cpu-clock, add --software-branches",
    "-b -j any, exclude each other",
    "--software-branches --overhead 0, from 0.01 to 10000"
  })
  void mistakesAreNamed(String options, String message) {
    Result result = run(folder, RECORD + options + " true");
    assertThat(result.status()).isNotZero();
    assertThat(result.err()).contains(message);
  }
}
