package dev.unspool.cli.terminal;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.base.TreePath;
import dev.unspool.base.WholeFile;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.elf.ElfFile;
import dev.unspool.perfdata.PerfData;
import dev.unspool.view.Output;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** What {@code -o} names: a file, or with "-" standard output. */
public record Destination(String name) {
  public static final String STANDARD_OUTPUT = "-";

  /** What messages call it. */
  public String title() {
    return isStandardOutput() ? "standard output" : name;
  }

  /** Also of standard output, which may lead to a file. */
  public String path() {
    return isStandardOutput() ? "/dev/stdout" : name;
  }

  public boolean isStandardOutput() {
    return name.equals(STANDARD_OUTPUT);
  }

  /** Another name is more likely a slip, such as -o for -i, that would overwrite a recording. */
  public boolean takesPage() {
    return endsIn(".html") || endsIn(".htm") || isStandardOutput() || name.startsWith("/dev/");
  }

  public boolean endsIn(String extension) {
    return name.toLowerCase(Locale.ROOT).endsWith(extension);
  }

  /**
   * Fails if it is one of these inputs, a file that another option than {@code own} names, or a
   * binary. A recording can lead to any binary, and no command writes one.
   */
  public void spare(List<String> inputs, Arguments arguments, Option own) {
    inputs.forEach(this::spare);
    for (Arguments.Use use : arguments.uses()) {
      if (use.isOn() && !use.option().equals(own)) {
        use.files().forEach(this::spare);
      }
    }
    if (!isStandardOutput() && ElfFile.at(TreePath.local(name)) != null) {
      throw new Failure("-o " + name + " would replace a binary; name another file");
    }
  }

  /** Fails if it is this input, under any name, or a part of a recording's directory. */
  public void spare(String input) {
    if (belongsTo(PerfData.pathOf(input))) {
      throw new Failure("-o " + name + " would replace the input; name another file");
    }
  }

  private boolean belongsTo(Path input) {
    Path path = Text.path(path());
    try {
      Path target = Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
      Path folder = target.getParent();
      return Files.isDirectory(input)
          ? folder != null
              && Files.isSameFile(folder, input)
              && Files.exists(input.resolve("data"))
              && Text.baseName(Text.name(target)).startsWith("data")
          : Files.isRegularFile(input) && Files.isSameFile(target, input);
    } catch (IOException notThereYet) {
      return false;
    }
  }

  /** For what is no text, such as "a recording". */
  public void refuseTerminal(String what, Console console) {
    if (isTerminal(console)) {
      throw new Failure(what + " is not for a terminal; name a file with -o");
    }
  }

  /** On a terminal, control characters are spelled out. */
  public void write(WholeFile.Content content, Console console) {
    if (!isStandardOutput()) {
      WholeFile.write(name, content);
      return;
    }
    try {
      if (isTerminal(console)) {
        show(content, console.out());
      } else {
        content.writeTo(console.out().stream());
      }
      console.out().flush();
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    }
  }

  private static void show(WholeFile.Content content, Output terminal) throws IOException {
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    content.writeTo(whole);
    Text.decode(whole.toByteArray()).lines().forEach(line -> terminal.name(line).put('\n').spill());
  }

  private boolean isTerminal(Console console) {
    return isStandardOutput() && console.out().isTerminal();
  }
}
