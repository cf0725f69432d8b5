package dev.unspool.cli;

import dev.unspool.cli.command.Commands;
import dev.unspool.cli.manual.ManualPages;
import dev.unspool.cli.manual.Usage;
import dev.unspool.cli.options.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Writes a package's manual pages into the folder that is its argument. */
final class Manual {
  private Manual() {}

  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[0]);
    List<Usage> commands = Commands.usages();
    Files.writeString(folder.resolve("unspool.1"), ManualPages.overview(commands, Version.NUMBER));
    for (Usage command : commands) {
      Path page = folder.resolve("unspool-" + command.name() + ".1");
      Files.writeString(page, ManualPages.of(command, Version.NUMBER));
    }
  }
}
