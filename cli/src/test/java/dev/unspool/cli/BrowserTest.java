package dev.unspool.cli;

import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The browser of {@code report}, on a real terminal. */
class BrowserTest {
  private static final String STACKS =
      """
      main;parse;lex 400
      main;parse;parse;lex 100
      main;parse 50
      main;emit;flush;write 250
      main;emit;lex 150
      main;\033[2Jevil\u6f22 50
      """;

  @TempDir Path folder;

  @Test
  void rowsOpenIntoCalleesAndCallers() {
    write(folder, "p.folded", STACKS);
    try (Tmux tmux = new Tmux(folder)) {
      String first = tmux.enter("unspool report -i p.folded -s sym").await("q quit");
      assertThat(first)
          .containsPattern("\\+ +100.00% +0.00% +\\[.] main\n +65.00% +65.00% +\\[.] lex");
      assertThat(first).contains("\\x1b[2Jevil\u6f22");
      tmux.press("+").await("main\n +\\+ +55.00%  parse\n +\\+ +40.00%  emit\n");
      tmux.press("E").await("- +25.00%  flush\n +write\n");
      tmux.press("C o +")
          .await("^- +65.00% +\\[.] lex\n +\\+ +50.00%  parse\n +\\+ +15.00%  emit\n");
      assertThat(tmux.press("/ p a r Enter").await(", /par$")).doesNotContain("lex");
      // The recursion does not count its sample twice.
      tmux.press("c")
          .await(
              "10.00% +18.18% +parse\n +55.00% +100.00% +main\n\n +55.00% +100.00% +parse\n\n +calls\n +50.00% +90.91% +lex\n");
      tmux.press("Down Enter").await("15.00% +23.08% +emit\n +50.00% +76.92% +parse\n");
      tmux.press("q a").await("has no source lines for this function");
      tmux.press("Escape").await("\\[.] lex");
      tmux.press("P").await("wrote perf.hist.0");
      assertThat(sh(folder, "cat perf.hist.0")).containsPattern("25.00% +\\[.] write\n");
      tmux.press("?").await("annotate the function");
      tmux.press("q q").awaitShell();
    }
  }

  @Test
  void aRecordingIsZoomedAndAnnotated() {
    write(
        folder,
        "two.c",
        """
        #include <sys/prctl.h>
        static char pages[600][4096];
        __attribute__((noinline)) void touch(int from, int to) {
          for (int page = from; page < to; page++)
            ((volatile char *)pages[page])[0] = 1;
        }
        int main(void) { touch(0, 400); prctl(PR_SET_NAME, "renamed"); touch(400, 600); }
        """);
    sh(
        folder,
        "gcc -O1 -g -o two two.c && unspool record -q -N --call-graph dwarf,1024 -c 1 -e page-faults:u -e minor-faults:u ./two");
    try (Tmux tmux = new Tmux(folder)) {
      tmux.enter("unspool report --no-children").await("page-faults:u' \\(1 of 2: Tab\\)");
      tmux.press("Tab").await("minor-faults:u' \\(2 of 2: Tab\\)");
      assertThat(tmux.press("d").await(", two$")).doesNotContain("ld-linux");
      tmux.press("Down Enter").await("Zoom into the thread renamed");
      tmux.press("t").await(", two, thread renamed$");
      tmux.press("a")
          .await(
              "two.c:5 +\\(\\(volatile.*\n(.*\n)*? +100.00% +100.00% +\\w+ +mov(?s:.*)Samples: (199|200|201) ");
      tmux.press("s").await("100.00% +100.00% +5 +\\(\\(volatile");
      tmux.press("q w").await("stacks, by why they end");
      tmux.press("q i").await("cmdline");
      tmux.press("q Escape Escape H").await("Command / Shared Object / Symbol");
      tmux.press("Q").awaitShell();
    }
  }

  @Test
  void theTerminalIsFollowedAndAlwaysGivenBack() {
    write(folder, "p.folded", STACKS);
    String line = "clear; sh -c 'echo $$ >pid; exec unspool report -i p.folded'; stty -g >after";
    try (Tmux tmux = new Tmux(folder)) {
      tmux.enter("stty -g >before; " + line).await("q quit");
      tmux.tmux("resize-window", "-x", "100", "-y", "7");
      tmux.await("\\A.*samples(.*\n){6}.*q quit");
      sh(folder, "kill -TERM $(cat pid)");
      tmux.awaitShell();
      assertThat(run(folder, "cmp before after").status()).isZero();

      tmux.enter("clear; unspool report -i p.folded").await("q quit");
      tmux.press("C-z").awaitShell();
      tmux.enter("fg").await("q quit");
      tmux.press("+").await("55.00%  parse");
      tmux.press("C-c").awaitShell();
    }
  }

  @Test
  void theBrowserNeedsATerminal() {
    write(folder, "p.folded", STACKS);
    assertThat(run(folder, "unspool report -i p.folded --tui").err()).contains("needs a terminal");
  }
}
