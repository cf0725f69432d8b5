package dev.unspool.cli.recording;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.terminal.Inheritance;
import dev.unspool.linux.Descriptor;
import dev.unspool.linux.SystemError;
import dev.unspool.record.Control;
import dev.unspool.record.capture.Capture;
import java.nio.file.Files;
import java.util.List;
import java.util.function.Consumer;

/** The options that say when events are on. */
public final class ControlOptions {
  private static final Option DELAY =
      Option.valued('D', "delay", "MS", "start after so many milliseconds; with -1, when told to");
  private static final Option CONTROL =
      Option.valued(
          LONG_ONLY,
          "control",
          "CHANNEL",
          """
          take enable, disable, snapshot, stop and ping from
          fifo:COMMANDS[,ACKS] or fd:COMMANDS[,ACKS]\
          """);

  static final List<Option> ALL = List.of(DELAY, CONTROL);

  private ControlOptions() {}

  static Capture.Schedule schedule(Arguments arguments, long durationMillis) {
    return new Capture.Schedule(delay(arguments), durationMillis, arguments.has(CONTROL));
  }

  private static long delay(Arguments arguments) {
    long delay = arguments.number(DELAY, Control.UNTIL_TOLD, Integer.MAX_VALUE, 0);
    if (delay == Control.UNTIL_TOLD && !arguments.has(CONTROL)) {
      throw new Failure("-D -1 needs " + CONTROL + ", or nothing would ever enable the events");
    }
    return delay;
  }

  public static Control control(Arguments arguments, Consumer<String> warnings) {
    return control(arguments, delay(arguments), warnings);
  }

  /** For a recorder, which has the delay in its schedule. */
  public static Control commands(Arguments arguments, Consumer<String> warnings) {
    return control(arguments, 0, warnings);
  }

  private static Control control(Arguments arguments, long delay, Consumer<String> warnings) {
    String channel = arguments.value(CONTROL);
    if (channel == null) {
      return new Control(delay, null, null, warnings);
    }
    String kind = channel.substring(0, channel.indexOf(':') + 1);
    String[] ends = channel.substring(kind.length()).split(",", -1);
    if (!List.of("fifo:", "fd:").contains(kind) || ends.length > 2) {
      throw new Failure(
          CONTROL + " " + channel + ": fifo:COMMANDS[,ACKS] or fd:COMMANDS[,ACKS] is due");
    }
    return new Control(
        delay, open(kind, ends[0]), ends.length == 1 ? null : open(kind, ends[1]), warnings);
  }

  private static Descriptor open(String kind, String name) {
    if (kind.equals("fd:")) {
      return Inheritance.descriptor(name, CONTROL);
    } else if (Files.isRegularFile(Text.path(name))) {
      throw new Failure(CONTROL + ": " + name + " is a file; make a FIFO with mkfifo");
    }
    try {
      return Descriptor.openBothWays(name);
    } catch (SystemError error) {
      throw new Failure("cannot open the FIFO " + name + ": " + error.getMessage());
    }
  }
}
