package dev.unspool.cli;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.base.WholeFile;
import dev.unspool.perfdata.PerfData;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** What {@code -o} names: a file, or with "-" standard output. */
record Destination(String name) {
  static final String STANDARD_OUTPUT = "-";

  boolean isStandardOutput() {
    return name.equals(STANDARD_OUTPUT);
  }

  /** Another name is more likely a slip, such as -o for -i, that would overwrite a recording. */
  boolean takesPage() {
    return endsIn(".html") || endsIn(".htm") || isStandardOutput() || name.startsWith("/dev/");
  }

  boolean endsIn(String extension) {
    return name.toLowerCase(Locale.ROOT).endsWith(extension);
  }

  /** Fails if it is this input, under any name. */
  void spare(String input) {
    Path read = PerfData.pathOf(input);
    try {
      if (!isStandardOutput()
          && Files.isRegularFile(read)
          && Files.isSameFile(read, Text.path(name))) {
        throw new Failure("-o " + name + " would replace the input; name another file");
      }
    } catch (IOException notThereYet) {
      // Then they differ.
    }
  }

  void write(WholeFile.Content content, Console console) {
    if (!isStandardOutput()) {
      WholeFile.write(name, content);
      return;
    }
    try {
      content.writeTo(console.out().stream());
      console.out().flush();
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    }
  }
}
