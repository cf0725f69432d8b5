package dev.unspool.spark;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.base.Lines;
import dev.unspool.base.Text;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.options.OptionParser;
import dev.unspool.cli.reading.InputOptions;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/** {@code unspool merge} as a job for {@code spark-submit}. */
public final class Merge {
  private static final String COMMAND = "spark-submit unspool-spark.jar";

  private static final Option OUTPUT =
      Option.valued('o', "output", "FILE", "the merged profile, such as fleet.pb.gz");
  private static final Option LIST =
      Option.valued(LONG_ONLY, "list", "FILE", "more inputs, one on each line");
  private static final Option STORE =
      Option.valued(LONG_ONLY, "store", "FOLDER", "binaries and debug files by build id");
  private static final Option SERVERS =
      Option.valued(LONG_ONLY, "debuginfod", "URLS", "servers for the rest ($DEBUGINFOD_URLS)");
  private static final Option STRICT =
      Option.flag(LONG_ONLY, "strict", "fail at an input that cannot be read");
  private static final Option NAMES =
      Option.flag(LONG_ONLY, "names", "look up functions and lines now (on; --no-names)");
  private static final Option TASKS =
      Option.valued(LONG_ONLY, "tasks", "N", "share the inputs among N tasks (one for 512 MB)");
  private static final Option HELP = Option.flag('h', "help", "this text");
  private static final List<Option> OPTIONS =
      List.of(OUTPUT, LIST, STORE, SERVERS, STRICT, NAMES, InputOptions.JOIN, TASKS, HELP);

  private Merge() {}

  public static void main(String[] words) throws InterruptedException {
    try {
      Arguments options = parse(words);
      if (options.has(HELP)) {
        System.out.println("usage: " + COMMAND + " [OPTIONS] [PATH...] -o FILE\n");
        System.out.println("Merges recordings, archives and profiles. Any path may be Hadoop's.\n");
        OPTIONS.forEach(
            option -> System.out.printf("  %-23s%s%n", option.synopsis(), option.help()));
        return;
      }
      List<String> messages = new ArrayList<>();
      SparkConf settings = new SparkConf().setIfMissing("spark.app.name", "unspool merge");
      try (JavaSparkContext spark = new JavaSparkContext(settings)) {
        run(spark, options, messages::add);
      } finally {
        messages.forEach(Merge::tell); // below Spark's log, where they are seen
      }
    } catch (Failure problem) {
      tell(problem.message());
      System.exit(1);
    }
  }

  /** Fails for what it can before Spark is started. */
  static Arguments parse(String... words) {
    Arguments options = new OptionParser(COMMAND, OPTIONS, "", List.of(words)).parse(true);
    if (options.value(OUTPUT, "").isEmpty() && !options.has(HELP)) {
      throw new Failure("the merge needs a file to write, as in -o fleet.pb.gz");
    }
    var _ = tasksOf(options);
    return options;
  }

  private static int tasksOf(Arguments options) {
    String count = options.value(TASKS);
    return count == null ? TaskInputs.ANY : TaskInputs.count(TASKS.toString(), count);
  }

  private static void tell(String message) {
    System.err.println("unspool: " + Text.printable(message));
  }

  static void run(JavaSparkContext spark, Arguments options, Consumer<String> messages)
      throws InterruptedException {
    Configuration hadoop = spark.hadoopConfiguration();
    Setup setup =
        Setup.of(
            spark.sc(),
            hadoop,
            options.value(STORE),
            options.value(SERVERS),
            options.has(InputOptions.JOIN));
    HadoopOutput output = HadoopOutput.at(options.value(OUTPUT, ""), hadoop);
    List<String> names = namesOf(options, hadoop);
    output.spare(options.values(LIST), hadoop);
    output.spare(names, hadoop);
    List<HadoopInput> sources = output.inputsBeside(Listing.of(names, hadoop));
    if (sources.isEmpty()) {
      throw new Failure("there is nothing to merge; name files or folders, or give a --list");
    }
    PartialProfile all =
        new Reduction(setup, options.isOn(NAMES, true), options.has(STRICT))
            .run(spark, TaskInputs.of(sources, tasksOf(options), spark.defaultParallelism()));
    all.faults().stream().sorted().forEach(fault -> messages.accept("skipped: " + fault));
    all.warnings().forEach(messages);
    int skipped = all.faults().size();
    if (skipped == sources.size()) {
      throw new Failure("no input could be read, so " + output.name() + " was not written");
    }
    output.write(all.profile());
    messages.accept(
        "wrote %s: %d samples in %d distinct stacks, from %d of %d inputs%s"
            .formatted(
                output.name(),
                all.samples(),
                all.stacks(),
                sources.size() - skipped,
                sources.size(),
                skipped == 0 ? "" : "; " + skipped + " skipped"));
  }

  private static List<String> namesOf(Arguments options, Configuration hadoop) {
    List<String> names = new ArrayList<>(options.operands());
    for (String list : options.values(LIST)) {
      Path path = Listing.qualified(list, hadoop);
      try (InputStream in = path.getFileSystem(hadoop).open(path)) {
        names.addAll(Lines.itemsOf(in));
      } catch (IOException problem) {
        throw new Failure("--list: cannot read " + list, problem);
      }
    }
    return names;
  }
}
