package dev.unspool.view.report;

import dev.unspool.base.Failure;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How call graphs are drawn. It starts as perf's default, and options change it in their order. */
public final class GraphStyle {
  enum Mode {
    GRAPH,
    FLAT,
    FRACTAL,
    FOLDED,
    NONE
  }

  enum Order {
    CALLER,
    CALLEE
  }

  /** What must be equal for two calls to be drawn as one. */
  enum Key {
    FUNCTION,
    ADDRESS,
    SRCLINE
  }

  enum Value {
    PERCENT,
    PERIOD,
    COUNT
  }

  Mode mode = Mode.GRAPH;
  Key key = Key.FUNCTION;
  Value value = Value.PERCENT;
  double threshold = 0.5;
  int printLimit = Integer.MAX_VALUE;
  private @Nullable Order order;

  /** Takes the words of {@code -g}, in any order and abbreviated at will. */
  public void apply(String words) {
    mode = mode == Mode.NONE ? Mode.GRAPH : mode;
    boolean hasThreshold = false;
    for (String word : words.split(",", -1)) {
      if (word.isEmpty() || applyName(word)) {
        continue;
      }
      if (hasThreshold) {
        int limit = (int) number(word);
        printLimit = limit == 0 ? Integer.MAX_VALUE : limit;
      } else {
        threshold = number(word);
        hasThreshold = true;
      }
    }
  }

  public void setThreshold(double percent) {
    threshold = percent;
  }

  /** Tells calls apart by their addresses, as a branch history needs it. */
  public void showAddresses() {
    key = Key.ADDRESS;
  }

  public void startAtCallers() {
    order = Order.CALLER;
  }

  /** Whether it lists paths, for other programs to read. */
  public boolean listsPaths() {
    return mode == Mode.FLAT || mode == Mode.FOLDED;
  }

  boolean isDrawn() {
    return mode != Mode.NONE;
  }

  /** The weight that the threshold asks for in a table of this weight. */
  long least(long total) {
    return (long) (total * (threshold / 100));
  }

  /** Whether nothing of a row's graph can reach the threshold. */
  boolean hides(long weight, long total) {
    return mode != Mode.FRACTAL && weight < least(total);
  }

  boolean startsAtCallers(boolean withChildren) {
    return order == null ? withChildren : order == Order.CALLER;
  }

  private boolean applyName(String word) {
    Enum<?>[][] kinds = {Mode.values(), Order.values(), Key.values(), Value.values()};
    for (Enum<?>[] kind : kinds) {
      for (Enum<?> choice : kind) {
        if (choice.name().toLowerCase(Locale.ROOT).startsWith(word)) {
          mode = choice instanceof Mode chosen ? chosen : mode;
          order = choice instanceof Order chosen ? chosen : order;
          key = choice instanceof Key chosen ? chosen : key;
          value = choice instanceof Value chosen ? chosen : value;
          return true;
        }
      }
    }
    return false;
  }

  private static double number(String word) {
    try {
      double number = Double.parseDouble(word);
      if (number >= 0) {
        return number;
      }
    } catch (NumberFormatException _) {
      // The message below fits this too.
    }
    String fault =
        word.equals("branch") ? "perf's 'branch' is not supported" : "cannot use '" + word + "'";
    throw new Failure(
        "--call-graph: "
            + fault
            + "; give any of\ngraph|fractal|flat|folded|none, a threshold in percent, a limit,"
            + "\ncaller|callee, function|address|srcline, percent|period|count");
  }
}
