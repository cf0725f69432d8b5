package dev.unspool.cli.reading;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.base.Lines;
import dev.unspool.base.Text;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.profile.Pruning;
import dev.unspool.profile.Pruning.Recursion;
import dev.unspool.profile.Selection;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** The options that choose samples. */
public final class Filters {
  public static final Option COMMS =
      Option.valued('c', "comms", "LIST", "only threads of these names");
  public static final Option PID = Option.valued(LONG_ONLY, "pid", "LIST", "only these processes");
  public static final Option TID = Option.valued(LONG_ONLY, "tid", "LIST", "only these threads");
  public static final Option CPU =
      Option.valued('C', "cpu", "LIST", "only these CPUs, as in 0,2-3");
  public static final Option TIME =
      Option.valued(LONG_ONLY, "time", "RANGE", "only FROM,TO in seconds, or 10%/2, or 0%-10%");

  public static final Option EVENT =
      Option.valued('e', "event", "NAME", "only this event (repeatable)");
  public static final Option DSOS =
      Option.valued('d', "dsos", "LIST", "only samples in these binaries");
  public static final Option HOSTS =
      Option.valued(LONG_ONLY, "hosts", "LIST", "only these machines of a merged profile");
  private static final Option FOCUS =
      Option.valued(
          LONG_ONLY, "focus", "REGEX", "only stacks with such a function, file or binary");
  private static final Option IGNORE =
      Option.valued(LONG_ONLY, "ignore", "REGEX", "no stacks that have one");
  private static final Option HIDE =
      Option.valued(LONG_ONLY, "hide", "REGEX", "take such frames out; their callers get the cost");
  private static final Option IGNORE_CALLEES =
      Option.valued(
          LONG_ONLY,
          "ignore-callees",
          "REGEX",
          "such functions get the cost of all that they call");
  private static final Option RECURSION =
      Option.maybeGlued(
          LONG_ONLY, "collapse-recursion", "all", "one frame for a recursion; all: indirect too");

  public static final Option FOLD_INTERPRETER =
      Option.flag(
          LONG_ONLY,
          "fold-interpreter",
          "take Python's own native frames out (on in flame and run)");

  static final List<Option> ALL =
      List.of(
          EVENT,
          COMMS,
          PID,
          TID,
          CPU,
          TIME,
          HOSTS,
          DSOS,
          FOCUS,
          IGNORE,
          HIDE,
          IGNORE_CALLEES,
          RECURSION,
          FOLD_INTERPRETER);

  private static final String FROM_FILE = Arguments.Use.FROM_FILE;
  private static final int MAX_ID = 1 << 22; // the kernel's highest pid

  private Filters() {}

  /** For the views that fold the interpreter's frames unless they are told not to. */
  public static Arguments folding(Arguments arguments) {
    return arguments.withDefault(FOLD_INTERPRETER, "");
  }

  public static Selection selection(Arguments arguments) {
    return new Selection(
        arguments.values(EVENT),
        names(arguments, HOSTS),
        names(arguments, COMMS),
        numbers(arguments, PID),
        numbers(arguments, TID),
        numbers(arguments, CPU),
        arguments.value(TIME));
  }

  public static Pruning pruning(Arguments arguments) {
    String collapsed = arguments.value(RECURSION);
    if (collapsed != null && !collapsed.isEmpty() && !collapsed.equals("all")) {
      throw new Failure(RECURSION + "=" + collapsed + ": only all may follow");
    }
    return new Pruning(
        names(arguments, DSOS),
        pattern(arguments, FOCUS),
        pattern(arguments, IGNORE),
        pattern(arguments, HIDE),
        pattern(arguments, IGNORE_CALLEES),
        collapsed == null ? Recursion.KEPT : collapsed.isEmpty() ? Recursion.DIRECT : Recursion.ALL,
        arguments.has(FOLD_INTERPRETER));
  }

  /** An option that is repeated matches what any of its uses does. */
  private static @Nullable Pattern pattern(Arguments arguments, Option option) {
    List<String> uses = arguments.values(option);
    try {
      return uses.isEmpty() ? null : Pattern.compile("(?:" + String.join(")|(?:", uses) + ")");
    } catch (PatternSyntaxException problem) {
      throw new Failure(option + " " + String.join(" ", uses) + ": " + problem.getDescription());
    }
  }

  /** A list between commas, in which {@code file://PATH} stands for that file's lines. */
  public static Set<String> names(Arguments arguments, Option option) {
    List<String> names = new ArrayList<>();
    for (String item : arguments.value(option, "").split(",", -1)) {
      if (item.startsWith(FROM_FILE)) {
        String path = item.substring(FROM_FILE.length());
        try (InputStream in = Files.newInputStream(Text.path(path))) {
          if (!names.addAll(Lines.itemsOf(in))) {
            throw new IOException("it is empty"); // and would let everything pass
          }
        } catch (IOException problem) {
          throw new Failure(option + ": cannot read " + path, problem);
        }
      } else if (!item.isEmpty()) {
        names.add(item);
      }
    }
    return Set.copyOf(names);
  }

  /** Empty if the option is not given. */
  public static BitSet numbers(Arguments arguments, Option option) {
    BitSet numbers = new BitSet();
    for (String item : names(arguments, option)) {
      String[] ends = item.split("-", 2);
      int last =
          item.matches("\\d{1,7}(-\\d{1,7})?") ? Integer.parseInt(ends[ends.length - 1]) : -1;
      if (last < 0 || last > MAX_ID || Integer.parseInt(ends[0]) > last) {
        throw new Failure(option + " " + item + ": a number or a range such as 2-5 is due");
      }
      numbers.set(Integer.parseInt(ends[0]), last + 1);
    }
    return numbers;
  }
}
