package dev.unspool.view.annotate;

import dev.unspool.base.Text;
import dev.unspool.base.Trust;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds and reads the source files that debug information names. */
public final class Sources {
  /** SQLite's amalgamation, among the largest, has 9 MB. */
  private static final long MAX_SIZE = 256 << 20;

  private static final int TAB_STOP = 8;

  private Sources() {}

  /** Looks under each folder for ever shorter ends of the path, and then at the path itself. */
  public static @Nullable Path find(String path, List<String> folders) {
    List<String> places = new ArrayList<>();
    String rooted = "/" + path;
    for (String folder : folders) {
      for (int slash = 0; slash >= 0; slash = rooted.indexOf('/', slash + 1)) {
        places.add(folder + rooted.substring(slash));
      }
    }
    places.add(path);
    for (String place : places) {
      if (place.indexOf('\0') < 0 && Files.isRegularFile(Text.path(place))) {
        return Text.path(place);
      }
    }
    return null;
  }

  /** The lines, with spaces for their tabs. */
  public static List<String> read(Path file) throws IOException {
    long size = Trust.sizeOfPlainFile(file);
    if (size > MAX_SIZE) {
      throw new IOException("File too large");
    } else if (size == 0) {
      return List.of();
    }
    return Text.decode(Files.readAllBytes(file)).lines().map(Sources::withoutTabs).toList();
  }

  private static String withoutTabs(String line) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < line.length(); i++) {
      if (line.charAt(i) == '\t') {
        text.repeat(' ', TAB_STOP - text.length() % TAB_STOP);
      } else {
        text.append(line.charAt(i));
      }
    }
    return text.toString();
  }
}
