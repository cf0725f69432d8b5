package dev.unspool.cli.reading;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.terminal.Console;
import dev.unspool.input.AggregateOptions.Extra;
import dev.unspool.input.Input;
import dev.unspool.input.Inputs;
import dev.unspool.input.Recorded;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Metric;
import dev.unspool.profile.MissingFiles;
import dev.unspool.profile.Names;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.view.diff.RunAdder;
import dev.unspool.view.diff.RunSet;
import dev.unspool.view.stacks.MissingWarning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** Reads one side of a comparison: a profile, or a folder of runs with whatever else lies in it. */
public final class RunReading {
  private static final int MAX_NAMED = 5;

  /** The files of a folder that are of one kind and have the same events. */
  private static final class Kind {
    final List<String> files = new ArrayList<>();
    final boolean isRecording;
    final RunAdder adder;
    final Reading firstReading;
    final Aggregate first;

    Kind(Reading reading, Aggregate run, RunAdder adder) {
      isRecording = reading.input() instanceof Recorded;
      this.adder = adder;
      firstReading = reading;
      first = run;
    }
  }

  private final Arguments arguments;
  private final Console console;
  private final List<String> skipped = new ArrayList<>();
  private final RunSet runs;
  private Runnable warning = () -> {};

  public RunReading(Arguments arguments, Console console, String name) {
    this.arguments = arguments;
    this.console = console;
    // perf's --kcore and --threads make a recording a directory.
    Path path = Text.path(name);
    boolean isFolder =
        !name.equals("-") && Files.isDirectory(path) && !Files.exists(path.resolve("kcore_dir"));
    List<String> files = isFolder ? new Inputs(List.of(name)).names() : List.of(name);
    if (files.equals(List.of(name))) {
      Reading reading = new Reading(arguments, console, name);
      runs = single(reading, load(reading));
    } else {
      runs = ofFolder(name, files);
    }
    runs.names().nameAhead();
  }

  public RunSet runs() {
    return runs;
  }

  /** Tells of missing files and of cut stacks. To be called when all names have been asked for. */
  public void warn() {
    warning.run();
  }

  private static Aggregate load(Reading reading) {
    Aggregate run = reading.load(Extra.TIMELINE); // the noise depends on each sample's period
    reading.requireSamples(run, "compare");
    return run;
  }

  private RunSet single(Reading reading, Aggregate run) {
    warning = () -> reading.warn(run);
    return new RunSet(run, reading.names(run, Demangler.Form.NAME), 1);
  }

  private RunSet ofFolder(String folder, List<String> files) {
    Map<String, Kind> kinds = new LinkedHashMap<>();
    for (String file : files) {
      if (file.endsWith(".old") && files.contains(file.substring(0, file.lastIndexOf('.')))) {
        skipped.add(file + " is an earlier recording that was replaced");
        continue;
      }
      try {
        add(file, kinds);
      } catch (Failure problem) {
        skipped.add(problem.message());
      }
    }
    // Exports of the recordings are no further runs, and a log can look like folded stacks.
    Kind chosen =
        kinds.values().stream()
            .max(
                Comparator.comparing((Kind kind) -> kind.isRecording)
                    .thenComparingInt(kind -> kind.files.size())
                    .thenComparingLong(kind -> kind.first.profile().rowCount()))
            .orElse(null);
    if (chosen != null) {
      kinds.values().remove(chosen);
      for (Kind other : kinds.values()) {
        other.files.forEach(
            file ->
                skipped.add(
                    file + " has other events or another format than " + chosen.first.title()));
      }
    }
    tellOfSkipped();
    if (chosen == null) {
      throw new Failure("there is no run to compare in the folder " + folder);
    } else if (chosen.files.size() == 1) {
      return single(chosen.firstReading, chosen.first);
    }
    Aggregate sum = chosen.adder.sum(folder);
    warning =
        () -> {
          MissingWarning.of(MissingFiles.sought(sum)).forEach(console::tellOnce);
          chosen.firstReading.warnOf(sum.health(), sum.names(Demangler.Form.SHORT, false));
        };
    Names names = chosen.firstReading.names(sum, Demangler.Form.NAME);
    return new RunSet(sum, names, chosen.files.size());
  }

  private void add(String file, Map<String, Kind> kinds) {
    try (Input input = Input.open(file, InputOptions.places(arguments, console))) {
      Reading reading = new Reading(arguments, console, input);
      Aggregate run = load(reading);
      input.check();
      TreeSet<String> events = new TreeSet<>();
      for (Metric metric : run.metrics()) {
        events.add(metric.name() + " " + metric.unit());
      }
      Kind kind =
          kinds.computeIfAbsent(
              input.format() + events,
              _ ->
                  new Kind(
                      reading,
                      run,
                      new RunAdder(InputOptions.places(arguments, console).symbolizer())));
      for (String earlier : kind.files) {
        if (kind.isRecording && isCopy(file, earlier)) { // it would make the runs seem to agree
          throw new Failure(file + " is a copy of " + earlier);
        }
      }
      kind.adder.add(run);
      kind.files.add(file);
    }
  }

  private static boolean isCopy(String file, String other) {
    try {
      return Files.mismatch(Text.path(file), Text.path(other)) < 0;
    } catch (IOException aDirectory) {
      return false;
    }
  }

  private void tellOfSkipped() {
    skipped.stream().limit(MAX_NAMED).forEach(reason -> console.tell("skipped: " + reason));
    if (skipped.size() > MAX_NAMED) {
      console.tell("skipped " + (skipped.size() - MAX_NAMED) + " more files");
    }
  }
}
