package dev.unspool.cli.command;

import dev.unspool.base.Failure;
import dev.unspool.base.TreePath;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.reading.InputOptions;
import dev.unspool.cli.reading.Reading;
import dev.unspool.cli.terminal.Console;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Notes;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.view.header.BuildIdList;
import java.util.List;

final class BuildIdListCommand implements Command {
  private static final Option WITH_HITS =
      Option.flag('H', "with-hits", "only the binaries in which samples fell");
  private static final Option KERNEL = Option.flag('k', "kernel", "that of the running kernel");

  @Override
  public List<Option> options() {
    return List.of(InputOptions.INPUT, WITH_HITS, KERNEL, InputOptions.FORCE);
  }

  @Override
  public String lacking() {
    return "-m --kernel-maps -v --verbose";
  }

  @Override
  public String examples() {
    return """
    unspool buildid-list -H
    unspool buildid-list -i ./server      that of an ELF file
    """;
  }

  @Override
  public int run(Arguments arguments, Console console) {
    String input = InputOptions.inputOf(arguments);
    ElfFile file = arguments.has(KERNEL) ? null : ElfFile.at(TreePath.local(input));
    if (arguments.has(KERNEL) || file != null) {
      BuildId id = file != null ? file.buildId() : Notes.ofRunningKernel();
      if (id == null) {
        throw new Failure((file != null ? input : "the running kernel") + " shows no build id");
      }
      console.out().line(id.hex());
      return 0;
    }
    Reading reading = Reading.ofRecording(arguments, console);
    BuildIdList list = new BuildIdList(reading.analysis(), arguments.has(WITH_HITS));
    if (list.needsRecords()) {
      var _ = reading.run(StackOptions.NONE, SampleFilter.ALL, list, false);
    }
    list.print(console.out());
    return 0;
  }
}
