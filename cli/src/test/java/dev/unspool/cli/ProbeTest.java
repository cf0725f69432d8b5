package dev.unspool.cli;

import static dev.unspool.cli.Subject.RECORD;
import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.requireRoot;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.testing.Tools.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Probes in a program with threads, children, signals and job control, none of which may suffer.
 */
class ProbeTest {
  private static final int UNHARMED = 7;

  @TempDir static Path folder;

  @BeforeAll
  static void build() {
    require("gcc", "perf");
    requireRoot(folder);
    assumeTrue(
        Files.exists(Path.of("/sys/bus/event_source/devices/uprobe")), "the kernel has no uprobes");
    sh(
        folder,
        "gcc -O0 -pthread -o probed $1/cli/src/test/resources/dev/unspool/cli/probed.c",
        PROJECT);
  }

  private static List<String> counts(String options, int status) {
    Result result = run(folder, "unspool stat -x, " + options);
    assertThat(result.status()).as(result.err()).isEqualTo(status);
    return result.err().lines().map(line -> line.replaceFirst(",,([^,]*).*", " $1")).toList();
  }

  @Test
  void everyHitIsCounted() {
    assertThat(
            counts(
                "-e 'uprobe:./probed:hi?,uretprobe:probed:hit,usdt:./probed:shop:sale' ./probed",
                UNHARMED))
        .containsExactly(
            "60 uprobe:./probed:hit", "60 uretprobe:probed:hit", "61 usdt:./probed:shop:sale");
    assertThat(counts("-i -e uprobe:./probed:hit/name=own/ ./probed", UNHARMED))
        .containsExactly("10 own");
  }

  @Test
  void everyHitIsSampledWithItsStack() {
    Result result =
        run(
            folder,
            RECORD + "-g -e uprobe:./probed:hit -e usdt:./probed:shop:sale/max-stack=2/ ./probed");
    assertThat(result.status()).as(result.err()).isEqualTo(UNHARMED);
    assertThat(result.err()).contains("(121 samples), 0 lost");
    for (String tool : List.of("perf", "unspool")) {
      List<String> samples =
          Stream.of(sh(folder, tool + " script --no-inline -F event,ip,sym").split("\n\n"))
              .map(sample -> sample.replaceAll("\\s*\t *\\w+ ", " ").strip())
              .toList();
      assertThat(samples)
          .filteredOn(sample -> sample.matches("uprobe\\S+ +hit work main .* _start"))
          .hasSize(30);
      assertThat(samples)
          .filteredOn(sample -> sample.startsWith("uprobe") && sample.contains("hit work"))
          .hasSize(60);
      assertThat(samples).filteredOn(sample -> sample.matches("usdt\\S+ +hit work")).hasSize(60);
    }
  }

  @Test
  void aRunningProcessIsFollowedToo() {
    String line =
        """
        mkfifo go; ./probed waits <>go & pid=$!
        unspool record -N -e uprobe:./probed:hit -p $pid -- sh -c "echo >go; while kill -0 $pid; do sleep 0.05; done" 2>&1 &
        wait $pid; echo status $?; wait
        """;
    assertThat(sh(folder, line)).contains("(60 samples)", "status " + UNHARMED);
  }

  @Test
  void aDemangledNameStandsForAllOverloads() {
    require("g++");
    write(
        folder,
        "a.cpp",
        "namespace n { void f(int) {} void f(char) {} } int main() { n::f(1); n::f('a'); }");
    sh(folder, "g++ -o overloads a.cpp");
    assertThat(counts("-e uprobe:./overloads:n::f,uprobe:./overloads:_ZN1n1fEi ./overloads", 0))
        .containsExactly("2 uprobe:./overloads:n::f", "1 uprobe:./overloads:_ZN1n1fEi");
  }

  @Test
  void listShowsWhatABinaryOffers() {
    assertThat(sh(folder, "unspool list ./probed"))
        .containsPattern("uprobe:./probed:hit +\\[Function]")
        .containsPattern("usdt:./probed:shop:sale +\\[SDT event]");
    assertThat(sh(folder, "unspool list uprobe:libc:malloc")).contains("uprobe:libc:malloc ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -e uprobe:./probed:miss true       | no such function
          -e uprobe:./probed true            | it reads uprobe:BINARY:FUNCTION
          -e usdt:./probed:sale true         | BINARY:PROVIDER:NAME
          -e uprobe:./absent:f true          | cannot read ./absent
          -e uprobe:/etc/passwd:f true       | no ELF binary
          -e uprobe:libc:memmove true        | IFUNC
          -e {uprobe:probed:hit} true        | cannot be in a group
          -e uprobe:probed:hit ./absent      | cannot run ./absent
          """)
  void aFaultIsNamed(String options, String message) {
    Result result = run(folder, RECORD + options);
    assertThat(result.status()).isOne();
    assertThat(result.err()).contains(message);
  }
}
