package dev.unspool.cli.command;

import dev.unspool.base.Failure;
import dev.unspool.base.Figures;
import dev.unspool.base.WholeFile;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.reading.InputOptions;
import dev.unspool.cli.reading.Reading;
import dev.unspool.cli.terminal.Console;
import dev.unspool.perfdata.Header;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.StackHealth;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.trim.TrimSettings;
import dev.unspool.trim.Trimmer;
import dev.unspool.trim.Trimmer.Result;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

final class TrimCommand implements Command {
  private static final Option OUTPUT =
      Option.valued('o', "output", "FILE", "the trimmed recording; - for standard output");

  @Override
  public List<Option> options() {
    List<Option> options = new ArrayList<>(List.of(InputOptions.INPUT, OUTPUT));
    options.addAll(TrimOptions.ALL);
    options.addAll(
        List.of(InputOptions.JOIN, InputOptions.SYMFS, InputOptions.DEBUG_DIR, InputOptions.FORCE));
    return options;
  }

  @Override
  public String examples() {
    return """
    unspool trim -o small.data                    call chains for dumps, and no stack bytes
    unspool trim -o small.data --max-stack page-faults=4 --drop-event sched:sched_switch
    """;
  }

  @Override
  public int run(Arguments arguments, Console console) {
    String output = arguments.value(OUTPUT);
    if (output == null) {
      throw new Failure("name the trimmed recording with -o");
    } else if (output.equals("-") && console.out().isTerminal()) {
      throw new Failure("a recording is not for a terminal; name a file with -o");
    }
    if (arguments.has(InputOptions.JOIN) && arguments.has(TrimOptions.KEEP_STACKS)) {
      throw new Failure("--join and --keep-stacks exclude each other: kept dumps are not unwound");
    }
    Reading reading = Reading.ofRecording(arguments, console);
    Header header = reading.analysis().header();
    TrimSettings cuts = TrimOptions.of(arguments, header);
    StackOptions stacks =
        cuts.keeping() == TrimSettings.Keeping.REGISTERS_AND_STACKS
            ? StackOptions.NONE
            : reading.stackOptions();
    List<StackHealth> health = new ArrayList<>();
    List<Result> written = new ArrayList<>();
    write(
        output,
        (out, canSeek) -> {
          Trimmer trimmer = new Trimmer(header, reading.analysis().binaries(), cuts, out, !canSeek);
          health.add(reading.run(stacks, trimmer::keeps, trimmer, false));
          written.add(trimmer.finish());
        });
    Result result = written.getFirst();
    if (result.whole() < result.unwound()) {
      reading.warnOfMissingFiles();
      reading.warnOf(health.getFirst(), reading.analysis().names(Demangler.Form.SHORT, false));
    }
    console.tell(summary(output.equals("-") ? "standard output" : output, result));
    return 0;
  }

  private static void write(String output, WholeFile.Sections content) {
    if (!output.equals("-")) {
      WholeFile.writeSections(output, content);
      return;
    }
    try {
      content.writeTo(new FileOutputStream(FileDescriptor.out).getChannel(), false);
    } catch (IOException problem) {
      throw new Failure("cannot write standard output", problem);
    } catch (UncheckedIOException problem) {
      throw new Failure("cannot write standard output", Objects.requireNonNull(problem.getCause()));
    }
  }

  private static String summary(String output, Result result) {
    StringBuilder text = new StringBuilder("wrote ").append(Figures.count(result.samples()));
    text.append(" samples to ").append(output);
    text.append(" (").append(Figures.count(result.bytes())).append(" bytes)");
    if (result.unwound() > 0) {
      text.append("\n")
          .append(Figures.count(result.unwound()))
          .append(" dumps became call chains, ");
      text.append(Figures.percent(result.whole(), result.unwound())).append(" of them whole.");
    }
    if (result.whole() < result.unwound()) {
      text.append(" Only the original can be unwound again.");
    }
    for (String loss : result.losses()) {
      text.append("\nLeft out: ").append(loss).append('.');
    }
    return text.toString();
  }
}
