package dev.unspool.dwarf.info;

import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.stack.SourceFrame;
import dev.unspool.testing.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Debug information at each limit of docs/limits.md, and just past it. */
class DwarfLimitsTest {
  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource({"4096, 4097", "100000, 4097"})
  void inlinedCallsNest(int calls, int frames) throws IOException {
    String call = ".byte 3,0x1d,1, 0x11,7,0x12,11,0,0";
    assertThat(chain(call, "code 2; .rept %d; code 3; .endr".formatted(calls))).hasSize(frames);
  }

  @ParameterizedTest
  @CsvSource({"65536, 1, 1", "65537, 1, 0", "3, 256, 1", "3, 257, 0"})
  void abbreviationsHaveCodesAndAttributes(int code, int attributes, int frames)
      throws IOException {
    String unused =
        ".uleb128 %d; .byte 0x34,0; .rept %d; .byte 0x3f,0x19; .endr; .byte 0,0"
            .formatted(code, attributes);
    assertThat(chain(unused, "code 2")).hasSize(frames);
  }

  @ParameterizedTest
  @CsvSource({"16, f", "17,"})
  void referencesLeadToAName(int references, String name) throws IOException {
    String kinds =
        ".byte 3,0x2e,0, 0x11,7,0x12,11,0x31,0x11,0,0, 4,0x2e,0, 0x31,0x11,0,0, 5,0x2e,0, 3,8,0,0";
    String entries =
        "code 3; .byte . + 1 - unit; .rept %d; .byte 4; .byte . + 1 - unit; .endr; .byte 5,'f',0"
            .formatted(references - 1);
    assertThat(chain(kinds, entries).getFirst().function()).isEqualTo(name);
  }

  @ParameterizedTest
  @CsvSource({"4095, 1", "4096, 0"})
  void functionsShareAListOfRanges(int functions, int frames) throws IOException {
    String entries =
        """
        .rept %d; .byte 3; .long 0; .endr; code 2
        .pushsection .debug_ranges; .rept 4096; .quad 1,1; .endr; .quad 0,0; .popsection
        """
            .formatted(functions);
    assertThat(chain(".byte 3,0x2e,0, 0x55,0x17,0,0", entries)).hasSize(frames);
  }

  /** At the one instruction of a unit. Abbreviation 1 is the unit's, and 2 is a function's. */
  private List<SourceFrame> chain(String abbreviations, String entries) throws IOException {
    Tools.require("gcc");
    Tools.write(
        dir,
        "a.s",
        """
        .globl _start
        _start: nop
        .section .debug_abbrev
        .byte 1,0x11,1, 0x11,7,0x12,11,0,0, 2,0x2e,1, 0x11,7,0x12,11,0,0; %s; .byte 0
        .section .debug_info
        .macro code kind; .byte \\kind; .quad _start; .byte 1; .endm
        unit: .long 2f - 1f
        1: .short 4; .long 0; .byte 8
        code 1; %s
        2:
        """
            .formatted(abbreviations, entries));
    sh(dir, "gcc -nostdlib -static a.s");
    ElfFile file = ElfFile.open(dir.resolve("a.out"));
    return DebugInfo.of(new Image(file, "a.out", BinaryFinder.local())).inlines(file.entry());
  }
}
