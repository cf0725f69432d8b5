package dev.unspool.spark;

import dev.unspool.base.Failure;
import dev.unspool.base.Lines;
import dev.unspool.base.Text;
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
  private Merge() {}

  public static void main(String[] words) throws InterruptedException {
    try {
      MergeOptions options = new MergeOptions(List.of(words));
      if (options.wantsHelp) {
        System.out.print(MergeOptions.USAGE);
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

  private static void tell(String message) {
    System.err.println("unspool: " + Text.printable(message));
  }

  static void run(JavaSparkContext spark, MergeOptions options, Consumer<String> messages)
      throws InterruptedException {
    Configuration hadoop = spark.hadoopConfiguration();
    Setup setup = Setup.of(spark.sc(), hadoop, options.store, options.servers, options.joins);
    HadoopOutput output = HadoopOutput.at(options.output, hadoop);
    List<String> names = namesOf(options, hadoop);
    output.spare(options.lists, hadoop);
    output.spare(names, hadoop);
    List<HadoopInput> sources = output.inputsBeside(Listing.of(names, hadoop));
    if (sources.isEmpty()) {
      throw new Failure("there is nothing to merge; name files or folders, or give a --list");
    }
    PartialProfile all =
        new Reduction(setup, options.withNames, options.isStrict)
            .run(spark, TaskInputs.of(sources, options.tasks, spark.defaultParallelism()));
    all.faults().stream().sorted().forEach(fault -> messages.accept("skipped: " + fault));
    all.warnings().forEach(messages);
    int skipped = all.faults().size();
    if (skipped == sources.size()) {
      throw new Failure("no input could be read, so " + options.output + " was not written");
    }
    output.write(all.profile());
    messages.accept(
        "wrote %s: %d samples in %d distinct stacks, from %d of %d inputs%s"
            .formatted(
                options.output,
                all.samples(),
                all.stacks(),
                sources.size() - skipped,
                sources.size(),
                skipped == 0 ? "" : "; " + skipped + " skipped"));
  }

  private static List<String> namesOf(MergeOptions options, Configuration hadoop) {
    List<String> names = new ArrayList<>(options.inputs);
    for (String list : options.lists) {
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
