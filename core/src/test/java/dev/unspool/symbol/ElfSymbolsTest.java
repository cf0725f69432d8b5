package dev.unspool.symbol;

import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.testing.Tools;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ElfSymbolsTest {
  private static final String LIBRARY =
      """
      static __attribute__((noinline, used)) int inner(int x) { return x * 3; }
      int outer(int x) { return inner(x) + 1; }
      """;

  @TempDir Path dir;

  @Test
  void choosesAmongAliasesAsPerfDoes() {
    Program program =
        assemble(
            """
            .macro alias name, binding
              \\binding \\name; .type \\name, %function; .size \\name, 16; \\name:
            .endm
            alias a_weak_and_long, .weak; alias a_local, .local; .skip 16
            alias b_local_and_long, .local; alias b_global, .globl; .skip 16
            alias __c_and_long, .globl; alias c, .globl; .skip 16
            alias d, .globl; alias d_long, .globl; .skip 16
            alias e, .local; .globl e_label; e_label: .skip 16
            """);
    long start = Program.address(dir.resolve("lib"), "a_local");
    assertThat(program.name(start)).isEqualTo("a_local");
    assertThat(program.name(start + 16)).isEqualTo("b_global");
    assertThat(program.name(start + 32)).isEqualTo("c");
    assertThat(program.name(start + 48)).isEqualTo("d_long");
    assertThat(program.name(start + 64)).isEqualTo("e");
  }

  @Test
  void anAliasNamesOnlyTheAddressesWithinItsOwnSize() {
    Program program =
        assemble(
            """
            .type head, %function; .size head, 4; .globl head; head:
            .type whole, %function; .size whole, 16; whole: .skip 16
            .type tip, %function; .size tip, 4; .weak tip; tip:
            .type body, %function; .size body, 16; .globl body; body: .skip 16
            .type first, %function; .size first, 4; first:
            .type second, %function; .size second, 16; .weak second; second: .skip 16
            """);
    long start = Program.address(dir.resolve("lib"), "head");
    assertThat(LongStream.of(8, 0, 8, 24, 16, 40, 32, 40).mapToObj(at -> program.name(start + at)))
        .containsExactly("whole", "head", "whole", "body", "body", "second", "first", "second");
  }

  @Test
  void labelsReachToTheNextSymbolButSizedSymbolsEndAtTheirSize() {
    Program program =
        assemble(
            """
            bare: .skip 16
            .type sized, %function; .size sized, 24
            sized: .skip 8; loop: .skip 8; .globl entry; entry: .skip 16
            last: .skip 8
            .section .other, "ax"; .skip 16
            """);
    long start = Program.address(dir.resolve("lib"), "bare");
    assertThat(program.symbolizer.symbol(program.binary, program.relative(start + 15)))
        .extracting(Symbol::name, Symbol::start, Symbol::size)
        .containsExactly("bare", program.relative(start), 16L);
    assertThat(program.name(start + 25)).as("a label of a loop").isEqualTo("sized");
    assertThat(program.name(start + 33)).as("a second entry point").isEqualTo("entry");
    assertThat(program.name(start + 40)).as("past the size").isNull();
    assertThat(program.name(start + 55)).isEqualTo("last");
    assertThat(program.name(start + 56)).as("in the next section").isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "objcopy --only-keep-debug full lib.debug && objcopy --add-gnu-debuglink=lib.debug lib",
        "objcopy --only-keep-debug -S -K inner full mini && xz mini"
            + " && objcopy --add-section .gnu_debugdata=mini.xz lib"
      })
  void findsTheNamesThatWereStripped(String restore) {
    Tools.require("gcc", "objcopy", "xz");
    Tools.write(dir, "lib.c", LIBRARY);
    sh(dir, "gcc -O1 -shared -fPIC lib.c -o full && strip full -o lib");
    long inner = Program.address(dir.resolve("full"), "inner");
    long outer = Program.address(dir.resolve("full"), "outer");
    assertThat(new Program(dir.resolve("lib")).name(inner)).isNull();
    assertThat(new Program(dir.resolve("lib")).name(outer)).isEqualTo("outer");
    sh(dir, restore);
    assertThat(new Program(dir.resolve("lib")).name(inner)).isEqualTo("inner");
    assertThat(new Program(dir.resolve("lib")).name(outer)).isEqualTo("outer");
  }

  @ParameterizedTest
  @ValueSource(strings = {"arm-linux-gnueabihf-gcc -mthumb", "aarch64-linux-gnu-gcc"})
  void passesOverMappingSymbolsAndTheThumbBit(String compiler) {
    Tools.require(compiler.split(" ", -1)[0]);
    Tools.write(dir, "lib.c", "void f(void) { asm(\"nop; .word 1, 2; nop\"); }");
    sh(dir, compiler + " -shared -nostdlib lib.c -o lib");
    long start = Program.address(dir.resolve("lib"), "f") & ~1;
    Program program = new Program(dir.resolve("lib"));
    for (int offset = 0; offset < 16; offset++) {
      assertThat(program.name(start + offset)).isEqualTo("f");
    }
  }

  private Program assemble(String code) {
    Tools.require("gcc");
    Tools.write(dir, "lib.s", ".text\n" + code);
    sh(dir, "gcc -shared -nostdlib lib.s -o lib");
    return new Program(dir.resolve("lib"));
  }
}
