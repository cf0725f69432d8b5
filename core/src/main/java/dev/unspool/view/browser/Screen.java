package dev.unspool.view.browser;

import dev.unspool.base.Lazy;
import dev.unspool.base.Text;
import dev.unspool.linux.Signals;
import java.io.IOError;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jline.terminal.Attributes;
import org.jline.terminal.Attributes.ControlChar;
import org.jline.terminal.Attributes.InputFlag;
import org.jline.terminal.Attributes.LocalFlag;
import org.jline.terminal.KeyEvent;
import org.jline.terminal.KeyParser;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.AttributedString;
import org.jline.utils.Display;
import org.jline.utils.NonBlockingReader;

/** The terminal, taken over until this is closed. Its faults are {@link IOError}s. */
final class Screen implements AutoCloseable {
  // What read() gives besides a character, and the names of JLine's arrows and special keys.
  static final String NO_KEY = "";
  static final String END = "Quit";

  /** The alternate screen, without a cursor. */
  private static final String TAKE = "\033[?1049h\033[?25l";

  private static final String GIVE_BACK = "\033[m\033[?25h\033[?1049l";
  private static final int ESCAPE = 033;

  /** The rest of a key's sequence follows its escape within this time. */
  private static final long SEQUENCE_MILLIS = 40;

  private static final int LONGEST_SEQUENCE = 16;

  private static final Lazy<Terminal> SYSTEM = new Lazy<>(Screen::connect);

  private final Terminal terminal = SYSTEM.get();
  private final Attributes original = terminal.getAttributes();
  private final Display display;
  private final Signals signals = new Signals();
  private volatile boolean isEnding;
  private int width;
  private int height;
  private volatile boolean isStale = true;
  private boolean isTaken; // guarded by this object's lock

  /** Loads JLine on another thread, which leaves the terminal as it is. */
  static void prepare() {
    Thread.ofPlatform()
        .name("terminal")
        .daemon()
        .uncaughtExceptionHandler(
            (_, _) -> {
              /* the constructor meets it again */
            })
        .start(SYSTEM::get);
  }

  private static Terminal connect() {
    try {
      // What "screen" can do, every terminal of today can, and JLine needs no terminfo file for it.
      return TerminalBuilder.builder()
          .system(true)
          .provider(TerminalBuilder.PROP_PROVIDER_FFM)
          .dumb(false)
          .type("screen-256color")
          .encoding(StandardCharsets.UTF_8)
          .stdinEncoding(StandardCharsets.UTF_8)
          .stdoutEncoding(StandardCharsets.UTF_8)
          .nativeSignals(false)
          .graphemeCluster(false)
          .build();
    } catch (IOException | IllegalStateException problem) {
      throw new IOError(problem);
    }
  }

  Screen() {
    display = new Display(terminal, true);
    display.setScrollOptimization(false);
    signals.onStop(this::end);
    signals.on("WINCH", this::invalidate);
    signals.on("TSTP", this::suspend);
    take();
  }

  /** Ctrl-C and Ctrl-Z stay signals. */
  private synchronized void take() {
    Attributes raw = new Attributes(original);
    raw.setLocalFlags(EnumSet.of(LocalFlag.ICANON, LocalFlag.ECHO, LocalFlag.IEXTEN), false);
    raw.setInputFlags(EnumSet.of(InputFlag.IXON, InputFlag.ICRNL), false);
    raw.setControlChar(ControlChar.VMIN, 1);
    raw.setControlChar(ControlChar.VTIME, 0);
    terminal.setAttributes(raw);
    write(TAKE);
    isTaken = true;
    isStale = true;
  }

  private synchronized void giveBack() {
    if (isTaken) {
      isTaken = false;
      write(GIVE_BACK);
      try {
        terminal.setAttributes(original);
      } catch (IOError _) {
        // The terminal has hung up.
      }
    }
  }

  private void write(String sequence) {
    try {
      terminal.output().write(Text.encode(sequence));
      terminal.output().flush();
    } catch (IOException _) {
      // The terminal has hung up.
    }
  }

  /** A second signal does not wait for the browser, which may be in a long computation. */
  private void end() {
    if (isEnding) {
      giveBack();
      Runtime.getRuntime().halt(128 + Signals.TERMINATE);
    }
    isEnding = true;
  }

  private synchronized void suspend() {
    giveBack();
    Signals.suspend();
    take();
  }

  /** Whether all must be drawn anew, as after a change of size. */
  boolean isStale() {
    return isStale;
  }

  void invalidate() {
    isStale = true;
  }

  /** {@code picture} takes the width and the height to the lines. */
  void draw(BiFunction<Integer, Integer, List<AttributedString>> picture) {
    if (isStale) {
      isStale = false;
      Size size = terminal.getSize();
      width = size.getColumns() > 0 ? size.getColumns() : 80;
      height = size.getRows() > 0 ? size.getRows() : 24;
      display.resize(Size.of(width, height));
      display.clear();
    }
    List<AttributedString> lines = new ArrayList<>();
    for (AttributedString line : picture.apply(width, height)) {
      // A character in the last corner would make some terminals scroll.
      int room = lines.size() == height - 1 ? width - 1 : width;
      if (lines.size() < height) {
        lines.add(line.columnSubSequence(0, room));
      }
    }
    synchronized (this) {
      if (isTaken) {
        display.update(lines, 0);
      }
    }
  }

  boolean hasInput() {
    try {
      return terminal.reader().peek(1) >= 0;
    } catch (IOException hungUp) {
      return false;
    }
  }

  /** A character, or a key's name such as {@code Up}; {@link #NO_KEY} after so long. */
  String read(long millis) {
    if (isEnding) {
      return END;
    }
    try {
      NonBlockingReader in = terminal.reader();
      int first = in.read(millis);
      return switch (first) {
        case NonBlockingReader.READ_EXPIRED -> NO_KEY;
        case NonBlockingReader.EOF, 4 -> END;
        case '\r', '\n' -> "Enter";
        case '\t' -> "Tab";
        case '\b', 0177 -> "Backspace";
        case ESCAPE -> afterEscape(in);
        default -> Character.toString(first);
      };
    } catch (IOException hungUp) {
      return END;
    }
  }

  private static String afterEscape(NonBlockingReader in) throws IOException {
    int kind = in.peek(SEQUENCE_MILLIS);
    if (kind != '[' && kind != 'O') {
      return "Escape";
    }
    StringBuilder sequence = new StringBuilder().append((char) ESCAPE).append((char) in.read());
    for (int next = 0; next < '@' && sequence.length() < LONGEST_SEQUENCE; ) {
      next = in.read(SEQUENCE_MILLIS);
      if (next < 0) {
        return NO_KEY;
      }
      sequence.append((char) next);
    }
    KeyEvent key = KeyParser.parse(sequence.toString());
    return switch (key.getType()) {
      case Arrow -> key.getArrow().name();
      case Special ->
          key.hasModifier(KeyEvent.Modifier.Shift)
              ? "Shift" + key.getSpecial()
              : key.getSpecial().name();
      case Function -> "F" + key.getFunctionKey();
      default ->
          switch (sequence.substring(2)) { // as tmux, rxvt and the Linux console send them
            case "1~", "7~" -> "Home";
            case "4~", "8~" -> "End";
            default -> NO_KEY;
          };
    };
  }

  @Override
  public void close() {
    giveBack();
    signals.close();
  }
}
