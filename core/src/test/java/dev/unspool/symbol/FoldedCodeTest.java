package dev.unspool.symbol;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.stack.SourceFrame;
import dev.unspool.symbol.demangle.Demangler;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FoldedCodeTest {
  private static final String PROGRAM =
      """
      volatile long sink;
      #define FN __attribute__((noinline))
      #define WORK(k) for (int i = 0; i < n; i++) sink += k
      static inline __attribute__((always_inline)) void in_idle(int n) { WORK(1); }
      static inline __attribute__((always_inline)) void in_busy(int n) { WORK(1); }
      FN void idle(int n) { in_idle(n); }
      FN void busy(int n) { in_busy(n); }
      FN static void unused(int n) { WORK(2); }
      FN static void used(int n) { WORK(2); }
      FN void __lib_open(int n) { WORK(3); }
      void open_(int) __attribute__((weak, alias("__lib_open")));
      void lib_open(int) __attribute__((alias("__lib_open")));
      FN void inner_name(int n) { WORK(4); }
      void api(int) __attribute__((alias("inner_name")));
      int main(int n, char **v) { idle(n); busy(n); unused(n); used(n); lib_open(n); api(n); }
      """;

  @TempDir Path dir;

  private Program build(String file, String source, String command) {
    require(command.split(" ", -1)[0], "nm");
    write(dir, file, source);
    sh(dir, command + " " + file + " -o prog");
    return new Program(dir.resolve("prog"));
  }

  /** Of the first of these symbols that the linker has kept. */
  private long address(String... symbols) {
    String line = "nm prog | awk -v s=\"^($1)$\" '$3 ~ s && !n++ { print $1 }'";
    return Long.parseLong(sh(dir, line, String.join("|", symbols)).strip(), 16);
  }

  private static String folding(String linker) {
    require("ld." + linker);
    return " -O1 -ffunction-sections -Wl,--icf=all -fuse-ld=" + linker;
  }

  @ParameterizedTest
  @ValueSource(strings = {"gold", "lld", "mold"})
  void foldedCodeHasAllItsNamesAndNoneOfOneTwinsSource(String linker) {
    Program program = build("a.c", PROGRAM, "gcc -g" + folding(linker));
    assertThat(program.name(address("idle"))).isEqualTo("busy | idle");
    assertThat(program.name(address("used", "unused"))).isEqualTo("unused | used");
    assertThat(program.source(address("idle") + 8)).isEmpty();
    assertThat(program.name(address("lib_open"))).isEqualTo("lib_open");
    assertThat(program.name(address("api"))).isEqualTo("inner_name");
    assertThat(program.source(address("api"))).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"gold", "lld", "mold"})
  void theDynamicSymbolsOfAStrippedLibraryAreEnough(String linker) {
    var _ = build("a.c", PROGRAM, "gcc -shared -fPIC" + folding(linker));
    long idle = address("idle");
    long open = address("lib_open");
    sh(dir, "strip -R .comment prog");
    Program program = new Program(dir.resolve("prog"));
    assertThat(program.name(idle)).isEqualTo("busy | idle");
    assertThat(program.name(open)).isEqualTo("lib_open");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-g"})
  void aTwinInAnotherFileIsFoundWhateverDescribesIt(String flags) {
    require("gcc");
    String body = "(int n) { while (n--) sink += 7; }\n";
    write(dir, "b.c", "extern volatile long sink; void other" + body);
    sh(dir, "gcc -c -O1 -ffunction-sections b.c " + flags);
    String source =
        "volatile long sink; void other(int); __attribute__((noinline)) void one"
            + body
            + "int main(int n, char **v) { one(n); other(n); }";
    Program program = build("a.c", source, "gcc -g" + folding("lld") + " b.o");
    assertThat(program.name(address("one"))).isEqualTo("one | other");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gcc -O2 -g", "gcc -O2", "gcc -O2 -g -flto"})
  void gccFoldsStaticFunctionsByItself(String compiler) {
    assertThat(build("a.c", PROGRAM, compiler).name(address("used"))).isEqualTo("unused | used");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gcc -O2 -g", "aarch64-linux-gnu-gcc -O2 -g"})
  void aJumpThatGccMadeOfATwinIsNoWrapper(String compiler) {
    String body = "(int n) { while (n--) {" + " sink += 3; sink *= 5;".repeat(40) + "} }\n";
    String source =
        "volatile long sink; void first"
            + body
            + "void second"
            + body
            + "__attribute__((noipa)) void real(void) { sink = 1; } void wrapper(void) { real(); } int main() {}";
    Program program = build("a.c", source, compiler);
    assertThat(program.name(address("first"))).isEqualTo("first | second");
    assertThat(program.name(address("real"))).isEqualTo("real");
  }

  @Test
  void aliasesOfGnuLdKeepPerfsChoice() {
    assertThat(build("a.c", PROGRAM, "gcc -O1").name(address("api"))).isEqualTo("inner_name");
  }

  @Test
  void instancesOfATemplateKeepTheirLinesAndConstructorsTheirName() {
    String source =
        """
        volatile long sink;
        template <int N> __attribute__((noinline)) void spin(int n) { while (n--) sink++; }
        template <int... N> void all(int n) { (spin<N>(n), ...); }
        struct A { A(); }; A::A() { sink = 9; }
        int main(int n, char **) { all<%s>(n); A a; }
        """
            .formatted(
                IntStream.range(0, 200)
                    .mapToObj(Integer::toString)
                    .collect(Collectors.joining(",")));
    Program program = build("a.cc", source, "g++ -g -std=c++17" + folding("lld"));
    long spin = address("_Z4spinILi0EEvi");
    assertThat(Demangler.demangle(program.name(spin), Demangler.Form.NAME))
        .matches("spin<0> \\| spin<100> \\| .* \\| 1\\d\\d more");
    assertThat(program.source(spin)).extracting(SourceFrame::line).containsExactly(2);
    assertThat(program.name(address("_ZN1AC1Ev"))).matches("_ZN1AC[12]Ev");
  }
}
