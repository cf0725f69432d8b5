package dev.unspool.record.store;

import dev.unspool.base.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;

/**
 * The finished files of a rotating recording. As with perf, each is named for the time it ended.
 */
final class Series {
  private static final DateTimeFormatter STAMP = DateTimeFormatter.ofPattern("yyyyMMddHHmmssSS");
  private static final Duration STAMP_STEP = Duration.ofMillis(10);

  private final int limit;
  private final ArrayDeque<Path> files = new ArrayDeque<>();

  /** With a {@code limit} of 0 all files are kept. */
  Series(int limit) {
    this.limit = limit;
  }

  /** Takes in the file that has just been finished, and gives its new name. */
  String add(String path) throws IOException {
    LocalDateTime time = LocalDateTime.now(ZoneId.systemDefault());
    while (Files.exists(Text.path(path + "." + STAMP.format(time)))) {
      time = time.plus(STAMP_STEP);
    }
    String name = path + "." + STAMP.format(time);
    files.add(Files.move(Text.path(path), Text.path(name)));
    if (limit > 0 && files.size() > limit) {
      Files.deleteIfExists(files.remove());
    }
    return name;
  }
}
