package dev.unspool.cli;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What users are told about stacks that are cut. */
class StacksTest {
  private static final String PROGRAM =
      """
      #include <string.h>
      __attribute__((noipa)) void leaf(char *pad) { for (long i = 200000000; i; i--) __asm__ volatile(""); }
      __attribute__((noipa)) void wide(void) { char pad[20000]; memset(pad, 1, sizeof pad); leaf(pad); }
      int main(void) { __asm__ volatile("" ::: "memory"); wide(); return 0; }
      """;
  private static final String PERF = "perf record --no-bpf-event -N -F 999 ";

  @TempDir Path folder;

  @BeforeEach
  void build() {
    require("gcc", "perf", "python3");
    write(folder, "wide.c", PROGRAM);
    sh(folder, "gcc -O1 -fomit-frame-pointer -Wl,--build-id=0x1234abcd -o 'wi\"de' wide.c");
  }

  private String json(String expression) {
    return sh(
            folder,
            "unspool stacks --json | python3 -c \"import json,sys; j=json.load(sys.stdin); print($1)\"",
            expression)
        .strip();
  }

  @Test
  void aShortDumpIsNamedWithItsPlaceAndRemedy() {
    sh(folder, PERF + "-e cpu-clock:u --call-graph dwarf ./wi*de");
    assertThat(sh(folder, "unspool stacks"))
        .contains("dump-exhausted in wide, wi\"de at 0x", "8 KB copy", "unspool record -g");
    assertThat(json("sum(j['ends'].values()) == j['samples'] > 30, j['places'][0]['binary'][-5:]"))
        .isEqualTo("True wi\"de");
    assertThat(sh(folder, "unspool script -F +end,+origin"))
        .containsPattern("end=dump-exhausted \n.* leaf\\+.* sampled\n.* wide\\+.* table\n\n");
    assertThat(sh(folder, "unspool stacks --explain"))
        .contains(".eh_frame")
        .endsWith("end: dump-exhausted\n");
    assertThat(run(folder, "unspool report").err())
        .hasLineCount(2)
        .contains("of the stacks", "(most in wide, wi\"de)");
  }

  @Test
  void recordWarnsAndItsFileKeepsTheReason() {
    assertThat(
            run(
                    folder,
                    "unspool record -N -e cpu-clock:u --no-join --call-graph dwarf,4096 ./wi*de")
                .err())
        .contains("stop at the end of the", "(most in wide, wi\"de)");
    assertThat(json("j['ends']['dump-exhausted'] > 0.9 * j['samples']")).isEqualTo("True");
  }

  @Test
  void aRebuiltOrMissingBinaryIsNamedWithItsBuildId() {
    sh(folder, PERF + "-e cpu-clock:u --call-graph dwarf ./wi*de; gcc -O1 -o wi*de wide.c");
    assertThat(sh(folder, "unspool stacks"))
        .contains("wrong-binary in wi\"de", "build id 1234abcd");
    assertThat(sh(folder, "rm wi*de; unspool stacks")).contains("no-binary in wi\"de");
  }

  @ParameterizedTest
  @CsvSource({
    "mix, Its source needs .cfi directives",
    "Builtins_Mix, No option gives those",
    "Main_zimix_info, GHC's own profiler"
  })
  void adviceFitsTheCodeAndIsGivenOnce(String name, String advice) {
    String routine =
        ".globl NAME; .type NAME,@function; NAME: mov %rsp,%rax; mov $200000000,%ecx; movq %rax,%xmm0;"
            + " and $-4096,%rsp; xor %eax,%eax; 1: dec %ecx; jnz 1b; movq %xmm0,%rsp; jmp *%rdi\n";
    write(
        folder,
        "mix.s",
        routine.replace("NAME", name)
            + routine.replace("NAME", "a" + name).replace("aBuiltins_", "Builtins_a"));
    write(
        folder,
        "main.c",
        "void ONE(), TWO(); void (*volatile f[])() = {ONE, TWO}; void back() {}"
            + " int main() { f[0](back); f[1](back); }");
    sh(
        folder,
        "gcc -g -z noexecstack -o mix -DONE=$1 -DTWO=$2 main.c mix.s",
        name,
        ("a" + name).replace("aBuiltins_", "Builtins_a"));
    String text = sh(folder, "unspool record -q -N -e cpu-clock:u -g ./mix; unspool stacks");
    assertThat(text).containsOnlyOnce(advice).doesNotContain("-fasynchronous");
    assertThat(text.lines().filter(line -> line.contains("no-table in "))).hasSize(2);
  }

  @Test
  void anEventsDepthHoldsForItsDumps() {
    sh(folder, PERF + "-e cpu-clock/call-graph=dwarf,stack-size=32768,max-stack=3/u ./wi*de");
    assertThat(Stacks.startingIn("leaf", Stacks.printedBy("unspool script", folder)))
        .containsOnly("leaf wide main");
    assertThat(json("j['ends']['max-stack'] > 0.9 * j['samples']")).isEqualTo("True");
  }

  @Test
  void framePointerStacksOfAProgramWithoutThemAreCalledOut() {
    sh(folder, PERF + "-e cpu-clock:u -g ./wi*de");
    assertThat(run(folder, "unspool report").err())
        .contains("keeps no frame pointers", "record -g");
    assertThat(sh(folder, "unspool stacks")).contains("keeps no frame pointers");
  }
}
