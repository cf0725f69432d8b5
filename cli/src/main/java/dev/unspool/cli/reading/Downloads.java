package dev.unspool.cli.reading;

import dev.unspool.base.Text;
import dev.unspool.cli.terminal.Console;
import dev.unspool.cli.terminal.Environment;
import dev.unspool.finder.Debuginfod;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells the user what is being fetched from debuginfod servers, and what went wrong. */
final class Downloads implements Debuginfod.Listener {
  private static final long INTERVAL_NANOS = 100_000_000;

  private final Console console;
  private final boolean showsProgress = Console.isTerminal(2);
  private long due = System.nanoTime();

  private Downloads(Console console) {
    this.console = console;
  }

  /** The servers that {@code DEBUGINFOD_URLS} names, if it names any. */
  static @Nullable Debuginfod servers(Console console) {
    Map<String, String> environment = new HashMap<>();
    for (String variable : Environment.variables()) {
      int equals = variable.indexOf('=');
      if (equals > 0) {
        environment.putIfAbsent(variable.substring(0, equals), variable.substring(equals + 1));
      }
    }
    return Debuginfod.of(environment, new Downloads(console));
  }

  @Override
  public synchronized void progress(String name, long bytes, long total) {
    if (showsProgress && System.nanoTime() - due > 0) {
      due = System.nanoTime() + INTERVAL_NANOS;
      String amount =
          total > 0 ? 100 * bytes / total + "% of " + (total >> 10) : "" + (bytes >> 10);
      console.status("Fetching for " + Text.printable(name) + ": " + amount + " KiB");
    }
  }

  @Override
  public synchronized void finished() {
    console.status("");
  }

  @Override
  public synchronized void warning(String message) {
    console.tell(message);
  }
}
