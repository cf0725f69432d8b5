package dev.unspool.cli;

import static dev.unspool.testing.Tools.GO_SETTINGS;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.toolchain;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Go's compiler takes the pprof export as it is. */
class FdoGoTest {
  private static final String SOURCE =
      """
      package main

      type Hasher interface{ Hash(int) int }
      type Pointed struct{ seed int }
      type Valued struct{ seed, more int }

      func mix(k, seed int) int {
        for i := 0; i < 20; i++ {
          k = k*seed ^ k>>7
        }
        return k
      }
      func (h *Pointed) Hash(k int) int { return mix(k, h.seed) }
      func (h Valued) Hash(k int) int { return mix(k, h.seed+h.more) }

      var first, second Hasher = &Pointed{3}, Valued{5, 2}

      func both(k int) int {
        k = first.Hash(k)
        return second.Hash(k)
      }

      func main() {
        sum := 0
        for k := range 4000000 {
          sum += both(k)
        }
        println(sum)
      }
      """;

  @ParameterizedTest
  @ValueSource(strings = {"", "-s -w"})
  void devirtualisesTheHotCalls(String linking, @TempDir Path dir) {
    write(dir, "go.mod", "module p\ngo 1.22\n");
    write(dir, "main.go", SOURCE);
    String go = GO_SETTINGS + "$1/go build -buildvcs=false ";
    String remarks =
        sh(
            dir,
            (go + "-ldflags=\"$2\" && unspool record -q -N -g -e cpu-clock:u ./p && ")
                + "unspool export --format pprof -o default.pgo && "
                + (go + "-pgo=off -gcflags=\"-m -pgoprofile=$PWD/default.pgo\" 2>&1"),
            toolchain("go"),
            linking);
    assertThat(remarks)
        .contains("PGO devirtualizing interface call first.Hash to (*Pointed).Hash")
        .contains("PGO devirtualizing interface call second.Hash to Valued.Hash");
  }
}
