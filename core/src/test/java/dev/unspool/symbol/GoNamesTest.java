package dev.unspool.symbol;

import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.stack.SourceFrame;
import dev.unspool.testing.Tools;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GoNamesTest {
  private static final String SOURCE =
      """
      package main
      var sink int
      func step(x int) { sink += x * sink }
      //go:noinline
      func work(n int) {
        for i := 0; i < n; i++ {
          step(i)
        }
      }
      func main() { work(sink) }
      """;

  @Test
  void aStrippedProgramHasTheNamesAndLinesOfItsDwarf(@TempDir Path dir) {
    Tools.require("go", "objcopy");
    Tools.write(dir, "p.go", SOURCE);
    sh(dir, "go build -o full p.go && objcopy -S full bare");
    Program full = new Program(dir.resolve("full"));
    Program bare = new Program(dir.resolve("bare"));
    long start = Program.address(dir.resolve("full"), "main.work");
    long end = start + full.symbolizer.symbol(full.binary, full.relative(start)).size();
    int inlined = 0;
    for (long address = start; address < end; address++) {
      SourceFrame innermost = full.source(address).getFirst();
      inlined += innermost.function().equals("main.step") ? 1 : 0;
      assertThat(bare.name(address)).isEqualTo("main.work");
      assertThat(bare.source(address))
          .containsExactly(new SourceFrame("main.work", dir + "/p.go", innermost.line(), 0, 0));
    }
    assertThat(inlined).isPositive();
  }
}
