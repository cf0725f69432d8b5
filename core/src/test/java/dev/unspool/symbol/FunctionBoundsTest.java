package dev.unspool.symbol;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.base.Extent;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Libraries are stripped, so only what they export has a symbol. */
class FunctionBoundsTest {
  private static final String WORK =
      """
      __attribute__((noipa)) static void hidden(volatile int *done) { while (!*done); }
      void run(volatile int *done) { hidden(done); *done = 1; }
      """;

  @TempDir Path dir;

  private Program build(String compiler, String assembly) {
    require(compiler.split(" ", -1)[0], "nm");
    write(dir, "a.s", ".text\n" + assembly + "\n");
    write(dir, "b.c", WORK);
    String line = compiler + " -O1 -fno-toplevel-reorder -shared -fPIC -nostdlib a.s b.c -o ";
    sh(dir, line + "full && " + line + "lib -s");
    return new Program(dir.resolve("lib"));
  }

  private long address(String symbol) {
    return Program.address(dir.resolve("full"), symbol);
  }

  /** The label's code runs on into the next function, so only the table tells where it ends. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      gcc                                                    | ''
      gcc -Wl,--no-eh-frame-hdr                              | ''
      gcc -Wa,--gsframe                                      | objcopy -R .eh_frame -R .eh_frame_hdr lib
      aarch64-linux-gnu-gcc                                  | ''
      arm-linux-gnueabihf-gcc -marm -funwind-tables -Wl,--no-merge-exidx-entries | ''
      """)
  void aLabelEndsWhereTheNextUnwindEntryBegins(String compiler, String after) {
    Program program = build(compiler, ".globl label; label: nop; nop");
    sh(dir, after);
    long hidden = address("hidden");
    assertThat(program.name(address("label"))).isEqualTo("label");
    assertThat(program.name(hidden)).isNull();
    assertThat(program.symbolizer.extent(program.binary, program.relative(hidden + 4)))
        .isEqualTo(new Extent(program.relative(hidden), program.relative(address("run"))));
  }

  @Test
  void aLabelWithAnEntryEndsWithIt() {
    Program program =
        build(
            "gcc", ".globl label; label: .cfi_startproc; ret; last: ret; .cfi_endproc; next: ret");
    assertThat(program.name(address("last"))).isEqualTo("label");
    assertThat(program.name(address("next"))).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "last: ret",
        "jz last; ret; .p2align 4; last: ret",
        "jmp 2f; 1: dec %eax; 2: jnz 1b; call next; last: ret",
        "last: jmp next",
        "jz far; last: ret"
      })
  void withoutATableItEndsWithTheCodeThatItReaches(String code) {
    Program program =
        build(
            "gcc", ".globl label; label: " + code + "; .p2align 4; next: .skip 99, 0x90; far: ret");
    assertThat(program.name(address("last"))).isEqualTo("label");
    assertThat(program.name(address("next"))).isNull();
    assertThat(program.name(address("far"))).isNull();
    assertThat(program.symbolizer.extent(program.binary, program.relative(address("next"))))
        .isNull();
  }
}
