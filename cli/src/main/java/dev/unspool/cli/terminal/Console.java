package dev.unspool.cli.terminal;

import dev.unspool.base.Blocking;
import dev.unspool.base.Text;
import dev.unspool.view.Output;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** The standard streams. */
public final class Console {
  private static final String ERASE_LINE = "\r\033[K";

  private final OutputStream stdout = openStdout();
  private final Output out = new Output(stdout, isTerminal(1));
  private final OutputStream err = Blocking.stream(channelOf(FileDescriptor.err));
  private final Set<String> told = new HashSet<>();
  private boolean showsStatus;
  private boolean allowsPager = out.isTerminal();

  private static OutputStream openStdout() {
    FileChannel channel = channelOf(FileDescriptor.out);
    return isTerminal(1) ? Blocking.stream(channel) : new WriteBehind(channel);
  }

  private static FileChannel channelOf(FileDescriptor descriptor) {
    return new FileOutputStream(descriptor).getChannel();
  }

  public Output out() {
    return out;
  }

  public boolean allowsPager() {
    return allowsPager;
  }

  public void forbidPager() {
    allowsPager = false;
  }

  /** Writes a message to stderr under the program's name. Its further lines are indented. */
  public void tell(String message) {
    StringBuilder text = new StringBuilder();
    for (String line : message.split("\n", -1)) {
      text.append(text.isEmpty() ? "unspool: " : "         ");
      text.append(Text.printable(line)).append('\n');
    }
    try {
      stdout.flush(); // up to the end of a line, for the two may go to one place
    } catch (IOException _) {
      // The next write meets it too.
    }
    writeError(text.toString());
  }

  /** For what several inputs of one command may have in common. */
  public void tellOnce(String message) {
    if (told.add(message)) {
      tell(message);
    }
  }

  /** Shows a passing line on a terminal's stderr, in the place of the last. "" removes it. */
  public void status(String line) {
    if (showsStatus || !line.isEmpty()) {
      writeError(line);
      showsStatus = !line.isEmpty();
    }
  }

  /** Writes to stderr as it is. */
  public void writeError(String text) {
    try {
      err.write(Text.encode(showsStatus ? ERASE_LINE + text : text));
      showsStatus = false;
    } catch (IOException _) {
      // There is nowhere left to complain.
    }
  }

  public static boolean isTerminal(int descriptor) {
    String target = targetOf(descriptor);
    return target.startsWith("/dev/pts/")
        || target.startsWith("/dev/tty")
        || target.equals("/dev/console");
  }

  public static boolean isPipe(int descriptor) {
    String target = targetOf(descriptor);
    return target.startsWith("pipe:") || target.startsWith("socket:");
  }

  public static boolean hasPipedInput() {
    return targetOf(0).startsWith("pipe:");
  }

  /** Asking /proc is far quicker than setting up a call to isatty. */
  private static String targetOf(int descriptor) {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor)).toString();
    } catch (IOException closed) {
      return "";
    }
  }
}
