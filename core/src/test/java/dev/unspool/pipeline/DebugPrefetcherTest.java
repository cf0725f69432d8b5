package dev.unspool.pipeline;

import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.analysis.Analysis;
import dev.unspool.perfdata.Context;
import dev.unspool.perfdata.SampleType;
import dev.unspool.testing.MadeRecording;
import dev.unspool.testing.Tools;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DebugPrefetcherTest {
  private static final long START = 0x7f00_0000_0000L;

  @TempDir Path dir;

  /** The program lacks its line table, so a warning shows that lines have been looked for. */
  @ParameterizedTest
  @CsvSource({"16M, true, 1", "16M, false, 0", "15M, true, 0"})
  void workersReadWhatIsWantedOfALargeBinary(String size, boolean withLines, int warnings) {
    Tools.require("gcc", "objcopy", "nm");
    String build =
        """
        echo 'void main(void) {}' | gcc -g -fPIE -pie -xc - && truncate -s $1 padding
        objcopy --add-section .debug_padding=padding -R .debug_line a.out && touch -d @0 a.out
        nm a.out | awk '$3 == "main" { print $1 }'
        """;
    long main = START + Long.parseLong(sh(dir, build, size).strip(), 16);
    MadeRecording made = new MadeRecording().event(SampleType.CALLCHAIN, 0);
    made.mmap(1, 1, START, 1 << 20, dir + "/a.out");
    for (int time = 2; time < 20_000; time++) {
      made.sample(1, 1, time, main, 2L, Context.USER, main);
    }
    Analysis analysis = new Reader(made.asFile(8)).analysis();
    SampleSink sink = new DebugPrefetcher(analysis.symbolizer(), analysis.binaries(), withLines);
    analysis.run(
        new StackOptions(StackOptions.UNLIMITED, Set.of(), 8), SampleFilter.ALL, sink, _ -> {});
    assertThat(analysis.symbolizer().debugWarnings()).hasSize(warnings);
  }
}
