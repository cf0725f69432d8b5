package dev.unspool.cli.command;

import dev.unspool.archive.NeededFiles;
import dev.unspool.archive.Packer;
import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.reading.InputOptions;
import dev.unspool.cli.reading.Reading;
import dev.unspool.cli.terminal.Console;
import dev.unspool.input.Input;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.pipeline.StackOptions;
import java.util.List;

final class ArchiveCommand implements Command {
  private static final Option OUTPUT =
      Option.valued('o', "output", "FILE", "the archive (the recording's name with .zip)");

  @Override
  public String operands() {
    return "[RECORDING]";
  }

  @Override
  public List<Option> options() {
    return List.of(
        InputOptions.INPUT,
        OUTPUT,
        InputOptions.SYMFS,
        InputOptions.DEBUG_DIR,
        InputOptions.KALLSYMS,
        InputOptions.VMLINUX,
        InputOptions.FORCE);
  }

  @Override
  public String lacking() {
    return "--all --unpack --exclude-buildids";
  }

  @Override
  public String examples() {
    return """
    unspool archive -o slow-start.zip
    unspool report -i slow-start.zip      on any machine
    """;
  }

  @Override
  public List<String> inputs(Arguments arguments) {
    List<String> operands = arguments.operands();
    return operands.isEmpty() ? List.of(InputOptions.inputOf(arguments)) : operands;
  }

  @Override
  public int run(Arguments arguments, Console console) {
    List<String> operands = arguments.operands();
    if (operands.size() + (arguments.has(InputOptions.INPUT) ? 1 : 0) > 1) {
      throw new Failure("an archive holds one recording, and options come before its name");
    }
    String input = inputs(arguments).getFirst();
    String stem = input.equals("-") ? "perf.data" : input.replaceFirst("/+$", "");
    String output = arguments.value(OUTPUT, stem + ".zip");
    if (output.equals("-")) {
      throw new Failure("an archive cannot be piped; name a file with -o");
    }
    Reading reading =
        new Reading(
            arguments, console, Input.openStored(input, InputOptions.places(arguments, console)));
    NeededFiles needs = new NeededFiles(reading.analysis().names(null, true));
    var _ = reading.run(StackOptions.WHOLE, SampleFilter.ALL, needs, false);
    Packer packer = new Packer(reading.input().recording().files(), reading.analysis());
    packer.write(output);
    reading.warnOfMissingFiles();
    long count = packer.fileCount();
    console
        .out()
        .name(output)
        .line(": the recording and " + count + (count == 1 ? " file" : " files"));
    return 0;
  }
}
