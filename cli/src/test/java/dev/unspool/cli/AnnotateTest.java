package dev.unspool.cli;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.testing.Tools.Result;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AnnotateTest {
  private static final String PROGRAM =
      """
      #define SPIN(n) for (long i = n; i; i--) __asm__ volatile("")
      namespace demo {
      static inline __attribute__((always_inline)) void mix() {
        SPIN(100000000);
      }
      __attribute__((noipa)) void step(int) { SPIN(100000000); }
      __attribute__((noipa)) void step(char) { SPIN(100000000); }
      __attribute__((noipa)) void work() {
        mix();
      \t// between
        step(1);
      }
      }
      void bare();
      int main() { demo::work(); demo::step('a'); bare(); return 0; }
      """;

  @TempDir static Path folder;

  @BeforeAll
  static void record() {
    require("g++", "perf");
    write(folder, "demo.cc", PROGRAM);
    write(
        folder, "bare.cc", "void bare() { for (long i = 100000000; i; i--) asm volatile(\"\"); }");
    sh(folder, "g++ -O1 -c bare.cc && g++ -O1 -g -o demo demo.cc bare.o");
    sh(
        folder,
        "perf record --no-bpf-event -N -e cpu-clock:u -F 2000 --call-graph dwarf,2048 ./demo");
  }

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }

  private static double share(String pattern, String text) {
    return Double.parseDouble(matches("([\\d.]+)%" + pattern, text).getFirst());
  }

  @Test
  void inlinedCodeAndCalleesCountAtTheLineOfTheirCall() {
    String text = sh(folder, "unspool annotate work --no-instructions");
    assertThat(text)
        .contains("# demo::work() in ", " 8  __attribute__((noipa)) void work() {\n")
        .contains(" 10          // between\n")
        .doesNotContain("SPIN");
    double inlined = share(" +9    mix\\(\\);", text);
    double called = share(" {16,}11    step\\(1\\);", text);
    assertThat(inlined + called).isCloseTo(100, within(2.0));
    String report = sh(folder, "unspool report -g none -s sym --symbols demo::work,main");
    double self = share(" +\\[.] demo::work", report);
    double total = share(" +[\\d.]+% +\\[.] demo::work", report);
    assertThat(share(" of event", text)).isEqualTo(total);
    assertThat(inlined).isCloseTo(100 * self / total, within(2.0));
  }

  @Test
  void aFunctionThatIsOnlyInlinedHasItsOwnLines() {
    assertThat(sh(folder, "unspool annotate mix --no-children"))
        .contains("mix", " (inlined) in ", "100.00%       4    SPIN(100000000);");
    assertThat(run(folder, "unspool annotate mix --no-source").err()).contains("it is inlined");
  }

  @Test
  void instructionsAreThoseThatObjdumpFinds() {
    assumeTrue(System.getProperty("os.arch").equals("amd64"), "the compiler makes no x86 code");
    require("objdump");
    String text = sh(folder, "unspool annotate --no-source demo::work");
    String dump = sh(folder, "objdump --no-show-raw-insn --disassemble=_ZN4demo4workEv demo");
    assertThat(matches("(?m)^[ \\d.%]{22} +(\\w+  \\w+)", text))
        .isNotEmpty()
        .isEqualTo(
            matches("(?m)^ +(\\w+:\t\\w+)", dump.replace("retq", "ret")).stream()
                .map(line -> line.replace(":\t", "  "))
                .toList());
    assertThat(text)
        .containsPattern("% +\\w+  call +0x\\w+ <demo::step>")
        .contains("demo.cc:9, in ");
    assertThat(sh(folder, "unspool annotate -M intel work")).containsPattern("mov +edi,1");
  }

  @Test
  void anAmbiguousOrUnknownNameListsWhatItCouldMean() {
    Result ambiguous = run(folder, "unspool annotate step");
    assertThat(ambiguous.status()).isEqualTo(1);
    assertThat(ambiguous.err()).contains("ambiguous", "demo::step(int)", "demo::step(char)");
    assertThat(sh(folder, "unspool annotate 'demo::step(char)'")).contains("100.00%       7  ");
    assertThat(run(folder, "unspool annotate Wor").err()).contains("no sample", "demo::work()");
    assertThat(run(folder, "unspool annotate one two").err())
        .contains("needs the name of one function");
  }

  @Test
  void missingDebugInformationLeavesTheAddresses() {
    Result result = run(folder, "unspool annotate bare");
    assertThat(result.err()).contains("has no source lines", "-g");
    assertThat(result.output()).contains("Address").containsPattern("% +[0-9a-f]+  \\S");
  }

  @Test
  void aMissingSourceFileLeavesTheLineNumbersAndCanBeFoundElsewhere() {
    sh(folder, "mkdir moved; mv demo.cc moved");
    try {
      Result missing = run(folder, "unspool annotate work");
      assertThat(missing.err()).contains("cannot find the source file", "demo.cc", "--source-dir");
      assertThat(missing.output()).containsPattern("% +9\n");
      Result found = run(folder, "unspool annotate --source-dir moved work");
      assertThat(found.output()).contains("mix();");
      assertThat(found.err()).doesNotContain("demo.cc");
      assertThat(run(folder, "cp moved/demo.cc .; unspool annotate work").err())
          .contains("demo.cc is newer than the binary");
    } finally {
      sh(folder, "mv moved/demo.cc .");
    }
  }
}
