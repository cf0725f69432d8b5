package dev.unspool.symbol;

import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.testing.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The truth is the order of the calls in the source; the disassembler only says where they go. */
class PltStubsTest {
  private static final String SOURCE =
      """
      void first(void), second(void), pointed(void);
      static void chosen(void) {}
      static void *resolver(void) { return chosen; }
      __attribute__((ifunc("resolver"), visibility("hidden"))) void indirect_function(void);
      void *pointer(void) { return pointed; }
      void calls(void) { second(); pointed(); first(); indirect_function(); }
      """;
  private static final Pattern CALL =
      Pattern.compile("\\t(?:call|bl|blx)\\s+([0-9a-f]+) <(?!__x86.get_pc_thunk)");

  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          x86_64-linux-gnu    | bfd  | -fcf-protection=none
          x86_64-linux-gnu    | bfd  | -fcf-protection=full -Wl,-z,ibtplt
          x86_64-linux-gnu    | bfd  | -Wl,-z,now
          x86_64-linux-gnu    | gold | -O0
          x86_64-linux-gnu    | lld  | -O0
          x86_64-linux-gnu    | lld  | -fcf-protection=full -Wl,-z,force-ibt
          x86_64-linux-gnu    | mold | -O0
          i686-linux-gnu      | bfd  | -O0
          i686-linux-gnu      | bfd  | -fcf-protection=full -Wl,-z,ibtplt,-z,now
          i686-linux-gnu      | gold | -O0
          i686-linux-gnu      | lld  | -O0
          aarch64-linux-gnu   | bfd  | -O0
          aarch64-linux-gnu   | bfd  | -mbranch-protection=standard -Wl,-z,force-bti,-z,pac-plt
          aarch64-linux-gnu   | gold | -O0
          aarch64-linux-gnu   | lld  | -mbranch-protection=standard -Wl,-z,force-bti
          arm-linux-gnueabihf | bfd  | -mthumb
          arm-linux-gnueabihf | bfd  | -marm -Wl,--long-plt
          arm-linux-gnueabihf | gold | -marm
          arm-linux-gnueabihf | lld  | -marm
          """)
  void namesEachStubAfterWhatItCalls(String target, String linker, String flags) {
    Tools.require(target + "-gcc", "ld." + linker);
    Tools.write(dir, "lib.c", SOURCE);
    sh(dir, "mkdir bin && ln -s $(type -P $1-ld.$2 ld.$2 | head -1) bin/ld", target, linker);
    sh(dir, "$1-gcc -Bbin -shared -fPIC -nostdlib $2 lib.c -o lib && rm bin/ld", target, flags);
    String code = sh(dir, "$1-objdump --disassemble=calls lib", target);
    List<Long> stubs =
        CALL.matcher(code).results().map(c -> Long.parseLong(c.group(1), 16)).toList();
    Program program = new Program(dir.resolve("lib"));
    for (int offset : new int[] {0, 7}) {
      assertThat(stubs.stream().map(stub -> program.name(stub + offset)))
          .containsExactly("second@plt", "pointed@plt", "first@plt", "indirect_function@plt");
    }
  }
}
