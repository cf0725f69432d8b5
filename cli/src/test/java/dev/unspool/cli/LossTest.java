package dev.unspool.cli;

import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.testing.Tools.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A loss is a part of the profile, and goes wherever that goes. */
class LossTest {
  @TempDir Path folder;

  @BeforeEach
  void record() throws IOException {
    new MadeProfile(folder, List.of("main", "work"))
        .process(7, "app")
        .sample(1, 7, 100, "main work")
        .lose(30)
        .sample(1, 7, 100, "main")
        .lose(12)
        .save();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      report                     | # Total Lost Samples: 42
      flame -o -                 | "lostSamples":42
      export --format json       | "lost_samples": 42
      export --format firefox    | [lost: 42 samples]"
      export --format speedscope | [lost: 42 samples]"
      export --format folded     | [lost: 42 samples] 0
      export --format csv        | ,[lost: 42 samples],0,0,
      """)
  void eachViewOfARecordingAndOfWhatIsMadeFromItTellsTheLoss(String command, String told) {
    sh(folder, "unspool merge perf.data -o merged.pb.gz");
    for (String input : List.of("perf.data", "merged.pb.gz")) {
      Result result = run(folder, "unspool " + command + " -i " + input);
      assertThat(result.output().replace("\": ", "\":")).contains(told.replace("\": ", "\":"));
      assertThat(result.err()).contains(input + ": 42 samples were lost while recording");
    }
  }

  @Test
  void lossesAddUpThroughExportsAndMerges() {
    sh(
        folder,
        "unspool export -o a.folded; unspool export -o a.pb.gz; unspool merge a.folded a.pb.gz perf.data -o all.pb.gz");
    assertThat(sh(folder, "unspool report -i all.pb.gz")).contains("# Total Lost Samples: 126\n");
    assertThat(sh(folder, "unspool diff a.pb.gz all.pb.gz"))
        .containsPattern("# Old: .*, 42 samples lost\n# New: .*, 126 samples lost");
    assertThat(sh(folder, "unspool flame -o a.svg; cat a.svg"))
        .contains("42 more samples were lost");
  }

  @Test
  void theNoteInFoldedStacksWeighsNothing() {
    assertThat(sh(folder, "unspool export | awk '{ sum += $NF } END { print sum }'"))
        .isEqualTo("200\n");
  }
}
