package dev.unspool.spark;

import dev.unspool.base.Failure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The command line of {@link Merge}. */
final class MergeOptions {
  static final String USAGE =
      """
      usage: spark-submit [Spark's options] unspool-spark.jar [OPTIONS] [PATH...] -o FILE

      Merges recordings, archives and profiles. Any path may be one of Hadoop's.

        -o, --output FILE      the merged profile, such as fleet.pb.gz
            --list FILE        more inputs, one on each line
            --store FOLDER     binaries and debug files by build id
            --debuginfod URLS  servers to ask for the rest ($DEBUGINFOD_URLS)
            --strict           fail at an input that cannot be read
            --names            look up functions and lines now (on; --no-names)
            --join             complete cut stacks from whole ones of their thread
            --tasks N          share the inputs among N tasks (one for 512 MB)
      """;

  final List<String> inputs = new ArrayList<>();
  final List<String> lists = new ArrayList<>();
  String output = "";
  @Nullable String store;
  @Nullable String servers;
  boolean isStrict;
  boolean withNames = true;
  boolean joins;
  boolean wantsHelp;
  int tasks = TaskInputs.ANY;

  MergeOptions(List<String> line) {
    ArrayDeque<String> words = new ArrayDeque<>(line);
    while (!words.isEmpty()) {
      String word = words.remove();
      int equals = word.indexOf('=');
      if (word.equals("--")) {
        inputs.addAll(words);
        words.clear();
      } else if (!word.startsWith("-")) {
        inputs.add(word);
      } else if (word.startsWith("--") && equals > 0) {
        set(word.substring(0, equals), word.substring(equals + 1));
      } else if (!setFlag(word)) {
        set(word, words.isEmpty() ? null : words.remove());
      }
    }
    if (output.isEmpty() && !wantsHelp) {
      throw new Failure("the merge needs a file to write, as in -o fleet.pb.gz");
    }
  }

  private boolean setFlag(String option) {
    switch (option) {
      case "--strict" -> isStrict = true;
      case "--names" -> withNames = true;
      case "--no-names" -> withNames = false;
      case "--join" -> joins = true;
      case "-h", "--help" -> wantsHelp = true;
      default -> {
        return false;
      }
    }
    return true;
  }

  private void set(String option, @Nullable String value) {
    switch (option) {
      case "-o", "--output" -> output = given(option, value);
      case "--list" -> lists.add(given(option, value));
      case "--store" -> store = given(option, value);
      case "--debuginfod" -> servers = given(option, value);
      case "--tasks" -> tasks = TaskInputs.count(option, given(option, value));
      default ->
          throw new Failure(
              setFlag(option)
                  ? "the option " + option + " takes no value"
                  : "unknown option " + option + "; --help after the jar lists the options");
    }
  }

  private static String given(String option, @Nullable String value) {
    if (value == null) {
      throw new Failure("the option " + option + " needs a value");
    }
    return value;
  }
}
