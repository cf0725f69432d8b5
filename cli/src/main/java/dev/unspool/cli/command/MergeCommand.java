package dev.unspool.cli.command;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.base.Lines;
import dev.unspool.base.Text;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.reading.InputOptions;
import dev.unspool.cli.terminal.Console;
import dev.unspool.cli.terminal.Destination;
import dev.unspool.exchange.pprof.PprofWriter;
import dev.unspool.input.InputMerger;
import dev.unspool.input.Inputs;
import dev.unspool.input.OldOutput;
import dev.unspool.perfdata.PerfData;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.MissingFiles;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.view.stacks.MissingWarning;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

final class MergeCommand implements Command {
  private static final Option OUTPUT =
      Option.valued('o', "output", "FILE", "the merged profile, such as fleet.pb.gz");
  private static final Option LIST =
      Option.valued(LONG_ONLY, "list", "FILE", "more inputs, one on each line; - for stdin");
  private static final Option STRICT =
      Option.flag(LONG_ONLY, "strict", "fail at an input that cannot be read");
  private static final Option NAMES =
      Option.flag(LONG_ONLY, "names", "look up functions and lines now (on; --no-names)");

  @Override
  public String operands() {
    return "[FILE|FOLDER...]";
  }

  @Override
  public boolean allowsLateOptions() {
    return true;
  }

  @Override
  public List<Option> options() {
    return List.of(
        OUTPUT,
        LIST,
        STRICT,
        NAMES,
        InputOptions.JOIN,
        InputOptions.SYMFS,
        InputOptions.DEBUG_DIR,
        InputOptions.KALLSYMS,
        InputOptions.VMLINUX);
  }

  @Override
  public String examples() {
    return """
    unspool merge recordings/ -o fleet.pb.gz
    unspool merge --no-names --list today.txt -o today.pb.gz
    unspool report -i fleet.pb.gz --sort host,symbol
    """;
  }

  @Override
  public int run(Arguments arguments, Console console) {
    String named = arguments.value(OUTPUT);
    if (named == null) {
      throw new Failure("merge needs a file to write, as in -o fleet.pb.gz");
    }
    Destination output = new Destination(named);
    output.refuseTerminal("a merged profile", console);
    List<String> inputs = inputsBeside(output, namesOf(arguments), console);
    if (inputs.isEmpty()) {
      throw new Failure("there is nothing to merge; name files or folders, or give a --list");
    }
    boolean withNames = arguments.isOn(NAMES, true);
    StackOptions stacks = StackOptions.WHOLE.joining(arguments.has(InputOptions.JOIN));
    InputMerger merger =
        new InputMerger(InputOptions.places(arguments, console), stacks, withNames);
    int skipped = addAll(merger, inputs, arguments.has(STRICT), console);
    if (skipped == inputs.size()) {
      throw new Failure("no input could be read, so " + output.title() + " was not written");
    }
    Aggregate merged = merger.result(output.title());
    output.write(out -> PprofWriter.write(merged, Demangler.Form.NAME, out), console);
    if (withNames) {
      MissingWarning.of(MissingFiles.sought(merged)).forEach(console::tell);
    }
    console.tell(
        "wrote %s: %d samples in %d distinct stacks, from %d of %d inputs%s"
            .formatted(
                output.title(),
                merged.health().total().samples(),
                merged.profile().rowCount(),
                inputs.size() - skipped,
                inputs.size(),
                skipped == 0 ? "" : "; " + skipped + " skipped"));
    return 0;
  }

  private static List<String> inputsBeside(
      Destination output, List<String> names, Console console) {
    names.forEach(output::spare);
    Inputs inputs = new Inputs(names);
    boolean isAmongThem = inputs.remove(output.path());
    Path path = Text.path(output.path());
    if (!output.isStandardOutput() && Files.isRegularFile(path)) {
      try (InputStream in = Files.newInputStream(path)) {
        OldOutput.of(in).checkReplaceable(output.name(), isAmongThem);
      } catch (IOException problem) {
        throw new Failure("cannot write " + output.name(), problem);
      }
    }
    if (inputs.repeats() > 0) {
      console.tell("each file counts once; repeats left out: " + inputs.repeats());
    }
    return inputs.names();
  }

  /** Gives the number of inputs that were skipped. */
  private static int addAll(
      InputMerger merger, List<String> inputs, boolean isStrict, Console console) {
    int skipped = 0;
    boolean showsProgress = Console.isTerminal(2);
    for (int i = 0; i < inputs.size(); i++) {
      console.status(showsProgress ? "Merging: " + (i + 1) + " of " + inputs.size() : "");
      InputMerger.Outcome outcome = merger.add(inputs.get(i));
      outcome.warnings().forEach(console::tellOnce);
      if (outcome.fault() != null && isStrict) {
        throw new Failure(outcome.fault());
      } else if (outcome.fault() != null) {
        console.tell("skipped: " + outcome.fault());
        skipped++;
      }
    }
    console.status("");
    return skipped;
  }

  private static List<String> namesOf(Arguments arguments) {
    List<String> names = new ArrayList<>(arguments.operands());
    for (String list : arguments.values(LIST)) {
      try (var in = Files.newInputStream(PerfData.pathOf(list))) {
        names.addAll(Lines.itemsOf(in));
      } catch (IOException problem) {
        throw new Failure(LIST + ": cannot read " + PerfData.shown(list), problem);
      }
    }
    return names;
  }
}
