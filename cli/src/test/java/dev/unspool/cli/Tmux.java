package dev.unspool.cli;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** A shell on a terminal of 80 by 24, in a tmux server of its own. */
final class Tmux implements AutoCloseable {
  private static final long PATIENCE_NANOS = 40_000_000_000L;
  private static final long PAUSE_NANOS = 50_000_000;

  private final Path folder;

  Tmux(Path folder) {
    require("tmux");
    this.folder = folder;
    sh(folder, "unspool version");
    sh(
        folder,
        "tmux -S tmux.socket -f /dev/null -u new -d -x 80 -y 24 env HISTFILE= 'PS1=prompt> ' bash --norc");
  }

  String tmux(String... words) {
    return sh(folder, "tmux -u -S tmux.socket \"$@\"", (Object[]) words);
  }

  /** Keys by tmux's names, between spaces. */
  Tmux press(String keys) {
    tmux(("send-keys -- " + keys).split(" ", -1));
    return this;
  }

  Tmux enter(String line) {
    await("^prompt>\\s*\\z");
    tmux("send-keys", "-l", line + "\r");
    return this;
  }

  /** Waits for a screen on which the pattern is found, and gives that. */
  String await(String pattern) {
    Pattern wanted = Pattern.compile(pattern, Pattern.MULTILINE);
    long start = System.nanoTime();
    String screen = tmux("capture-pane", "-p");
    while (!wanted.matcher(screen).find() && System.nanoTime() - start < PATIENCE_NANOS) {
      LockSupport.parkNanos(PAUSE_NANOS);
      screen = tmux("capture-pane", "-p");
    }
    assertThat(screen).containsPattern(wanted);
    return screen;
  }

  /** Waits for the shell, and sees that it has its own screen and its cursor back. */
  void awaitShell() {
    await("^prompt>\\s*\\z");
    assertThat(tmux("display", "-p", "#{alternate_on} #{cursor_flag}")).isEqualTo("0 1\n");
  }

  @Override
  public void close() {
    var _ = run(folder, "tmux -S tmux.socket kill-server");
  }
}
