package dev.unspool.symbol;

import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.stack.SourceFrame;
import dev.unspool.testing.Tools;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GoNamesTest {
  private static final String SOURCE =
      """
      package main
      var sink int
      func scale(x int) int { return x * sink }
      func step(x int) {
        sink += scale(x)
      }
      //go:noinline
      func work(n int) {
        for i := 0; i < n; i++ {
          step(i)
        }
        println(sink)
      }
      func main() { work(sink) }
      """;

  /** The table has one layout from Go 1.18, another from 1.20, and a new place from 1.26. */
  @ParameterizedTest
  @ValueSource(strings = {"", "go1.20", "go"})
  void aStrippedProgramHasTheChainsOfItsDwarf(String toolchain, @TempDir Path dir) {
    Tools.require(toolchain.isEmpty() ? "go" : "objcopy", "objcopy");
    String go = toolchain.isEmpty() ? "go" : Tools.toolchain(toolchain) + "/go";
    Tools.write(dir, "p.go", SOURCE);
    sh(dir, Tools.GO_SETTINGS + "$1 build -o full p.go && objcopy -S full bare", go);
    Program full = new Program(dir.resolve("full"));
    Program bare = new Program(dir.resolve("bare"));
    long start = Program.address(dir.resolve("full"), "main.work");
    long end = start + full.symbolizer.symbol(full.binary, full.relative(start)).size();
    Set<String> starts = new HashSet<>();
    for (long address = start; address < end; address++) {
      List<SourceFrame> chain = bare.source(address);
      assertThat(bare.name(address)).isEqualTo("main.work");
      assertThat(places(chain)).isEqualTo(places(full.source(address)));
      assertThat(bare.symbolizer.inlines(bare.binary, bare.relative(address))).hasSameSizeAs(chain);
      chain.forEach(level -> starts.add(level.function() + ":" + level.functionLine()));
    }
    boolean hasLines = !sh(dir, "$1 version", go).contains("go1.19");
    assertThat(starts)
        .containsExactlyInAnyOrder(
            "main.work:8", "main.step:" + (hasLines ? 4 : 0), "main.scale:" + (hasLines ? 3 : 0));
  }

  private static List<String> places(List<SourceFrame> chain) {
    return chain.stream()
        .map(at -> at.function() + ":" + at.functionLine() + " " + at.file() + ":" + at.line())
        .toList();
  }
}
