package dev.unspool.cli.command;

import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.reading.InputOptions;
import dev.unspool.cli.terminal.Console;
import dev.unspool.cli.terminal.Destination;
import dev.unspool.input.Input;
import dev.unspool.perfdata.PerfData;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Every command reads jitdump files by itself, so there is nothing to inject. */
final class InjectCommand implements Command {
  private static final Option JIT =
      Option.flag('j', "jit", "the only mode: unspool reads jitdump files where they are");
  private static final Option INPUT = Option.valued('i', "input", "FILE", "the recording (-)");
  private static final Option OUTPUT = Option.valued('o', "output", "FILE", "its copy (-)");

  @Override
  public List<Option> options() {
    return List.of(JIT, INPUT, OUTPUT, InputOptions.FORCE);
  }

  @Override
  public String lacking() {
    return "-b --build-ids -B --mmap2-buildids -k --vmlinux -s --sched-stat -v --verbose"
        + " --buildid-all --convert-callchain --guest-data --guestmount --ignore-vmlinux --itrace"
        + " --kallsyms --known-build-ids --mmap2-buildid-all --strip --vm-time-correlation";
  }

  @Override
  public String examples() {
    return "unspool inject --jit -i perf.data -o perf.jit.data\n";
  }

  @Override
  public List<String> inputs(Arguments arguments) {
    return List.of(arguments.value(INPUT, "-"));
  }

  @Override
  public int run(Arguments arguments, Console console) {
    if (!arguments.has(JIT)) {
      throw new Failure("inject is supported only with --jit");
    }
    String input = arguments.value(INPUT, "-");
    Destination output = new Destination(arguments.value(OUTPUT, Destination.STANDARD_OUTPUT));
    output.refuseTerminal("a recording", console);
    try (InputStream in = open(input, arguments, console)) {
      output.write(in::transferTo, console);
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    }
    return 0;
  }

  private static InputStream open(String input, Arguments arguments, Console console) {
    Path path = PerfData.pathOf(input);
    if (Files.isDirectory(path)) {
      throw new Failure(
          PerfData.shown(input) + " is a directory; the other commands read it as it is");
    } else if (input.equals("-")) {
      return new FileInputStream(FileDescriptor.in);
    } else if (Files.isRegularFile(path)) {
      Input.openRecording(input, InputOptions.places(arguments, console))
          .close(); // refuses what is no recording
    }
    try {
      return Files.newInputStream(path);
    } catch (IOException problem) {
      throw new Failure("cannot read " + input, problem);
    }
  }
}
