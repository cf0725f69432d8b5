package dev.unspool.input;

import dev.unspool.base.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds the inputs in folders. */
public final class Inputs {
  private final List<String> found = new ArrayList<>();
  private final Path output;

  private Inputs(Path output) {
    this.output = output;
  }

  /**
   * These names, with each folder replaced by the files in and below it. Hidden files and links to
   * folders are left out there, and so is {@code output}, lest a second run count all twice.
   */
  public static List<String> in(List<String> names, String output) {
    Inputs inputs = new Inputs(Text.path(output));
    names.forEach(inputs::add);
    return inputs.found;
  }

  /** The names in a list that has one on each line. */
  public static List<String> listedIn(InputStream list) throws IOException {
    String text = Text.decode(list.readAllBytes()).replaceFirst("^\ufeff", "");
    return text.lines().filter(line -> !line.isBlank()).toList();
  }

  private void add(String name) {
    Path path = Text.path(name);
    if (!Files.isDirectory(path) || isRecording(path)) {
      found.add(name);
      return;
    }
    try (Stream<Path> entries = Files.list(path)) {
      for (Path entry : entries.sorted().toList()) {
        String base = Text.baseName(Text.name(entry));
        boolean counts =
            Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)
                || (Files.isRegularFile(entry) && !isOutput(entry));
        if (counts && !base.startsWith(".")) {
          add(name + (name.endsWith("/") ? "" : "/") + base);
        }
      }
    } catch (IOException _) {
      found.add(name); // to be named as unreadable when its turn comes
    }
  }

  /** As {@code perf record --threads} leaves it. */
  private static boolean isRecording(Path folder) {
    return Files.isRegularFile(folder.resolve("data")) && Files.exists(folder.resolve("data.0"));
  }

  private boolean isOutput(Path file) throws IOException {
    return Files.exists(output) && Files.isSameFile(file, output);
  }
}
