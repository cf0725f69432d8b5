package dev.unspool.runtime.python;

import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.toolchain;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PythonLinesTest {
  /** A line for each function of a large module: its table, first line, and offsets with lines. */
  private static final String TELL =
      """
      import argparse
      def tell(code):
          known = [f"{at} {line}" for start, end, line in code.co_lines() if line and end > start for at in (start, end - 2)]
          print(code.co_linetable.hex(), code.co_firstlineno, *known)
          for inner in code.co_consts:
              if hasattr(inner, "co_lines"): tell(inner)
      tell(compile(open(argparse.__file__).read(), "argparse.py", "exec"))
      """;

  private static ByteBuffer bytes(String hex) {
    return ByteBuffer.wrap(HexFormat.of().parseHex(hex));
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 12, 14})
  void linesAreThoseThatPythonGives(int minor, @TempDir Path folder) {
    write(folder, "tell.py", TELL);
    List<String> functions =
        sh(folder, "$1/python3 tell.py", toolchain("py3." + minor)).lines().toList();
    assertThat(functions).hasSizeGreaterThan(100);
    for (String function : functions) {
      String[] words = function.split(" ", -1);
      ByteBuffer table = bytes(words[0]);
      for (int i = 2; i < words.length; i += 2) {
        assertThat(
                PythonLines.lineAt(
                    minor, table, Integer.parseInt(words[1]), Integer.parseInt(words[i])))
            .isEqualTo(Integer.parseInt(words[i + 1]));
      }
    }
  }

  @Test
  void aFrameThatHasNotStartedIsAtItsFirstLine() {
    assertThat(PythonLines.lineAt(11, bytes("e802"), 7, -1)).isEqualTo(7);
    assertThat(PythonLines.lineAt(11, bytes("e802"), 7, 0)).isEqualTo(8);
  }

  @Test
  void aTableThatEndsTooSoonGivesNoLine() {
    assertThat(PythonLines.lineAt(11, bytes("e802"), 7, 2)).isZero();
    assertThat(PythonLines.lineAt(11, bytes("e842"), 7, 0)).isZero();
    assertThat(PythonLines.lineAt(10, bytes("02"), 7, 0)).isZero();
  }
}
