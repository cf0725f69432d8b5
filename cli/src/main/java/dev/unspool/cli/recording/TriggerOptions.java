package dev.unspool.cli.recording;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.base.Figures;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.options.Quantity;
import dev.unspool.linux.Proc;
import dev.unspool.record.store.Storage;
import java.util.List;

/** The options that say which samples reach a file, and when a file is complete. */
public final class TriggerOptions {
  private static final Option SWITCH_OUTPUT =
      Option.maybeGlued(
          LONG_ONLY,
          "switch-output",
          "WHEN",
          "begin a new file at SIGUSR2, or also at a size or a time: 100M, 10m");
  private static final Option MAX_FILES =
      Option.valued(LONG_ONLY, "switch-max-files", "N", "keep only the last N of those files");
  private static final Option STAMP =
      Option.flag(LONG_ONLY, "timestamp-filename", "add the time to the file's name");
  static final Option OVERWRITE =
      Option.flag(
          LONG_ONLY,
          "overwrite",
          "keep only the latest samples: as much as -m for each CPU, or 32M");
  private static final Option TAIL = Option.flag(LONG_ONLY, "tail-synthesize", "always on");
  private static final Option MAX_SIZE =
      Option.valued(LONG_ONLY, "max-size", "SIZE", "stop when so much is written, as in 500M");

  static final List<Option> ALL =
      List.of(SWITCH_OUTPUT, EventOptions.TRIGGER, MAX_FILES, STAMP, OVERWRITE, TAIL, MAX_SIZE);

  static final long USUAL_WINDOW = 32 << 20;

  private TriggerOptions() {}

  public static boolean switchesOutput(Arguments arguments) {
    return arguments.has(SWITCH_OUTPUT) || arguments.has(EventOptions.TRIGGER);
  }

  static Storage.Rotation rotation(Arguments arguments) {
    String limit = arguments.value(SWITCH_OUTPUT, "");
    int files = (int) arguments.number(MAX_FILES, 1, Integer.MAX_VALUE, 0);
    if (!switchesOutput(arguments) && files > 0) {
      throw new Failure(MAX_FILES + " needs " + SWITCH_OUTPUT);
    } else if (limit.isEmpty() || limit.equals("signal")) {
      return new Storage.Rotation(switchesOutput(arguments) || arguments.has(STAMP), 0, 0, files);
    }
    return Quantity.isSize(limit)
        ? new Storage.Rotation(true, Quantity.bytes(SWITCH_OUTPUT, limit, 1), 0, files)
        : new Storage.Rotation(true, 0, Quantity.millis(SWITCH_OUTPUT, limit), files);
  }

  /** {@code ringSize} is that of -m, or 0. */
  static Storage.Window window(Arguments arguments, long ringSize) {
    if (!arguments.has(OVERWRITE)) {
      return Storage.Window.NONE;
    }
    long bytes = ringSize == 0 ? USUAL_WINDOW : ringSize * Proc.onlineCpus().cardinality();
    if (bytes > Runtime.getRuntime().maxMemory() / 2) {
      throw new Failure(
          OVERWRITE
              + " would hold "
              + Figures.binarySize(bytes)
              + ", over half of the memory; give a smaller -m");
    }
    return new Storage.Window(bytes, true);
  }

  static long maxBytes(Arguments arguments) {
    String size = arguments.value(MAX_SIZE);
    return size == null ? 0 : Quantity.bytes(MAX_SIZE, size, 1);
  }
}
