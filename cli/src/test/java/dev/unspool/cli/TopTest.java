package dev.unspool.cli;

import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code top} on a process of the test's own, which changes its work when a file appears. */
class TopTest {
  @TempDir Path folder;

  @BeforeEach
  void start() {
    write(
        folder,
        "busy.c",
        """
        #include <unistd.h>
        #define WORK(name) void name(void) { for (volatile int i = 0; i < 1000000; i++); }
        WORK(formerly) WORK(presently)
        void serve(void) { access("next", F_OK) ? formerly() : presently(); usleep(5000); }
        int main(void) { alarm(300); while (access("busy.c", F_OK) == 0) serve(); }
        """);
    sh(folder, "gcc -g -o busy busy.c; ./busy >/dev/null 2>&1 & echo $! >pid");
  }

  @Test
  void theBrowserFollowsFreezesAndSaves() {
    try (Tmux tmux = new Tmux(folder)) {
      tmux.enter("unspool top -d 100ms -p $(cat pid)").await("^\\+ .*formerly");
      tmux.press("f").await("FROZEN");
      tmux.press("/ f o r m Enter e").await("formerly\n.*% +serve\n +main\n");
      sh(folder, "touch next");
      assertThat(tmux.press("s").await("wrote top.data.2\\d+")).contains("formerly");
      assertThat(sh(folder, "unspool export --format folded -i top.data.2*"))
          .contains(";main;serve;formerly ");

      tmux.press("f").await("^0 samples|No samples"); // they have faded
      tmux.press("Escape").await("^\\+ .*presently");
      sh(folder, "rm busy.c");
      tmux.awaitShell();
    }
  }

  @Test
  void textGoesOnUntilTheProcessEnds() {
    String line =
        """
        unspool top --stdio -z -E 2 -s sym -d 100ms -p $(cat pid) >pictures & top=$!
        until grep -q formerly pictures; do kill -0 $top || exit; sleep 0.05; done; touch next
        until grep -q presently pictures; do kill -0 $top || exit; sleep 0.05; done; rm busy.c
        wait $top && cat pictures
        """;
    assertThat(sh(folder, line))
        .containsPattern("# Sampling at [\\d,]+/s\n")
        .doesNotContainPattern("(.*\\[.] .*\n){3}");
  }
}
