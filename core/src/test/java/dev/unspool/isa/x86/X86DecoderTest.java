package dev.unspool.isa.x86;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.elf.ElfFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class X86DecoderTest {
  private static final String FWAIT = "9b ";

  /** The C library has x87, SSE, AVX and AVX-512 code. */
  @ParameterizedTest
  @CsvSource({"gcc, libc.so.6", "i686-linux-gnu-gcc, libc.so.6"})
  void lengthsAreObjdumps(String compiler, String library, @TempDir Path folder)
      throws IOException {
    require(compiler, "objdump");
    Path path = Path.of(sh(folder, compiler + " -print-file-name=" + library).strip());
    ElfFile file = ElfFile.open(path);
    X86Decoder decoder = new X86Decoder(file.code(), file.architecture());
    List<String> lines =
        sh(folder, "objdump -d -j .text --insn-width=15 $1 | grep -P '^ +\\w+:\\t'", path)
            .lines()
            .toList();
    List<String> wrong = new ArrayList<>();
    for (String line : lines) {
      String[] fields = line.split("\t", -1);
      long address = Long.parseLong(fields[0].replace(':', ' ').strip(), 16);
      int length = (fields[1].strip().length() + 1) / 3;
      // objdump joins FWAIT to the instruction after it.
      if (!fields[1].startsWith(FWAIT) && decoder.decode(address).next() != address + length) {
        wrong.add(line);
      }
    }
    assertThat(lines).hasSizeGreaterThan(50_000);
    assertThat(wrong).isEmpty();
  }
}
