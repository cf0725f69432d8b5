package dev.unspool.cli.terminal;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.view.Output;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Shows a long text on a terminal through the user's pager, and anywhere else as it is. */
public final class Pager {
  private static final int NOT_FOUND = 127; // the shell's exit status

  private Pager() {}

  public static void show(Console console, Consumer<Output> text) {
    String command = console.allowsPager() ? command() : null;
    if (command == null) {
      text.accept(console.out());
      return;
    }
    console.out().flush();
    Process pager = start(command);
    try (OutputStream pipe = pager.getOutputStream()) {
      Output out = new Output(pipe, true);
      text.accept(out);
      out.flush();
    } catch (IOException | UncheckedIOException _) {
      // The user has left the pager.
    } finally {
      pager.onExit().join(); // it has the terminal until then
    }
    if (pager.exitValue() == NOT_FOUND) {
      throw new Failure("cannot run the pager '" + command + "'; try `unspool --no-pager`");
    }
  }

  /** The width of the terminal on stdout, which the launcher measures; 0 if there is none. */
  public static int screenWidth(Console console) {
    return console.out().isTerminal() ? Integer.getInteger("unspool.columns", 0) : 0;
  }

  public static boolean hasColour(Console console) {
    String refusal = console.out().isTerminal() ? Environment.variable("NO_COLOR") : "no terminal";
    return (refusal == null || refusal.isEmpty()) && isCapable();
  }

  /** Whether a user can see a screen and press keys. */
  public static boolean isInteractive(Console console) {
    return console.out().isTerminal() && Console.isTerminal(0) && isCapable();
  }

  private static boolean isCapable() {
    String terminal = Environment.variable("TERM");
    return terminal != null && !terminal.equals("dumb");
  }

  private static @Nullable String command() {
    String named = Environment.variable("PERF_PAGER");
    named = named != null ? named : Environment.variable("PAGER");
    if (named != null) {
      return named.isEmpty() || named.equals("cat") ? null : named;
    }
    String path = isCapable() ? Environment.variable("PATH") : null;
    for (String folder : path == null ? new String[0] : path.split(":", -1)) {
      if (folder.startsWith("/") && Files.isExecutable(Text.path(folder + "/less"))) {
        return "less";
      }
    }
    return null;
  }

  private static Process start(String command) {
    ProcessBuilder builder = new ProcessBuilder("/bin/sh", "-c", command);
    // Leave at once if the text fits, pass colours, fold no line, and keep the screen afterwards.
    builder.environment().putIfAbsent("LESS", "FRSX");
    try {
      return builder.redirectOutput(Redirect.INHERIT).redirectError(Redirect.INHERIT).start();
    } catch (IOException problem) {
      throw new Failure("cannot run the pager '" + command + "'", problem);
    }
  }
}
