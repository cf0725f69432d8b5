package dev.unspool.cli.command;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.reading.Filters;
import dev.unspool.cli.reading.InputOptions;
import dev.unspool.cli.reading.Reading;
import dev.unspool.cli.terminal.Console;
import dev.unspool.cli.terminal.Destination;
import dev.unspool.fdo.CompilerProfile;
import dev.unspool.fdo.ProfileGenerator;
import dev.unspool.input.AggregateOptions.Extra;
import dev.unspool.pipeline.StackOptions;
import java.util.ArrayList;
import java.util.List;

final class FdoCommand implements Command {
  private static final Option BINARY =
      Option.valued(
          LONG_ONLY, "binary", "FILE", "the program, library or vmlinux that was recorded");
  private static final Option FORMAT =
      Option.valued(LONG_ONLY, "format", "llvm|gcc|bolt", "the tool that is to read the profile");
  private static final Option OUTPUT =
      Option.valued('o', "output", "FILE", "where to write it; - for standard output");
  private static final Option GCC_VERSION =
      Option.valued(
          LONG_ONLY, "gcc-version", "N", "which GCC, as in 12 (the one that built the binary)");
  private static final Option IGNORE_BUILD_ID =
      Option.flag(
          LONG_ONLY, "ignore-build-id", "know the binary by its name: it has the recorded code");

  private static final int FIRST_GCC = 5; // with -fauto-profile

  @Override
  public String operands() {
    return "[FILE...]";
  }

  @Override
  public boolean allowsLateOptions() {
    return true;
  }

  @Override
  public List<Option> options() {
    return List.of(
        InputOptions.INPUT,
        BINARY,
        FORMAT,
        OUTPUT,
        GCC_VERSION,
        IGNORE_BUILD_ID,
        Filters.EVENT,
        Filters.COMMS,
        Filters.PID,
        Filters.TID,
        Filters.CPU,
        Filters.TIME,
        Filters.HOSTS,
        InputOptions.SYMFS,
        InputOptions.DEBUG_DIR,
        InputOptions.KALLSYMS,
        InputOptions.FORCE);
  }

  @Override
  public String examples() {
    return """
    unspool fdo --binary ./app --format llvm -o app.prof      # clang -fprofile-sample-use=app.prof
    unspool fdo --binary ./app --format gcc -o app.afdo       # gcc -fauto-profile=app.afdo
    unspool fdo -i *.data --binary ./app --format bolt -o app.fdata
    """;
  }

  @Override
  public int run(Arguments arguments, Console console) {
    String binary = required(arguments, BINARY, "the binary that is to be optimised");
    String format = required(arguments, FORMAT, "llvm, gcc or bolt");
    String output = required(arguments, OUTPUT, "the file to write");
    if (!List.of("llvm", "gcc", "bolt").contains(format)) {
      throw new Failure(FORMAT + " " + format + ": llvm, gcc or bolt is due");
    }
    int gcc = gccRelease(arguments, format);
    List<String> inputs = new ArrayList<>(arguments.values(InputOptions.INPUT));
    inputs.addAll(arguments.operands());
    if (inputs.isEmpty()) {
      inputs.add(InputOptions.inputOf(arguments));
    }
    Destination destination = new Destination(output);
    if (format.equals("gcc")) {
      destination.refuseTerminal("GCC's format", console);
    }
    inputs.forEach(destination::spare);
    ProfileGenerator generator = new ProfileGenerator(binary, arguments.has(IGNORE_BUILD_ID));
    for (String name : inputs) {
      boolean usesStacks = format.equals("llvm") && generator.usesStacks();
      StackOptions stacks = usesStacks ? InputOptions.stackOptions(arguments) : StackOptions.NONE;
      generator.add(new Reading(arguments, console, name).load(stacks, Extra.BRANCHES));
    }
    CompilerProfile profile =
        switch (format) {
          case "llvm" -> generator.forLlvm();
          case "gcc" -> generator.forGcc(gcc);
          default -> generator.forBolt();
        };
    if (!profile.isText()) {
      destination.refuseTerminal("LLVM's binary format", console);
    }
    destination.write(out -> out.write(profile.content().array()), console);
    console.tell(
        profile.basis()
            + "\nWrote "
            + profile.functions()
            + (profile.functions() == 1 ? " function for " : " functions for ")
            + profile.reader()
            + (output.equals("-") ? "." : " to " + output + "."));
    for (String warning : profile.warnings()) {
      console.tell("warning: " + warning);
    }
    return 0;
  }

  private static String required(Arguments arguments, Option option, String what) {
    String value = arguments.value(option, "");
    if (value.isEmpty()) {
      throw new Failure("fdo needs " + option + ": " + what);
    }
    return value;
  }

  /** 0 if none is named. It takes what {@code gcc -dumpversion} prints: 12, or 12.2.0. */
  private static int gccRelease(Arguments arguments, String format) {
    String version = arguments.value(GCC_VERSION);
    if (version == null) {
      return 0;
    } else if (!format.equals("gcc")) {
      throw new Failure(GCC_VERSION + " goes with --format gcc");
    }
    int release =
        version.matches("\\d{1,2}(\\.\\d+)*") ? Integer.parseInt(version.split("\\.", -1)[0]) : 0;
    if (release < FIRST_GCC) {
      throw new Failure(
          GCC_VERSION
              + " "
              + version
              + ": a release of GCC from "
              + FIRST_GCC
              + " on is due, as in 12");
    }
    return release;
  }
}
