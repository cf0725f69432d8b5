package dev.unspool.view.diff;

import dev.unspool.base.Figures;
import dev.unspool.view.Output;
import dev.unspool.view.diff.Comparison.Row;
import dev.unspool.view.diff.Comparison.Trend;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** A comparison as a table. Every line that is no row starts with {@code #} or is empty. */
public final class DiffText {
  private static final List<String> HEADINGS =
      List.of("Self old", "new", "change ", "", "Total old", "new", "change ", "");
  private static final int CELLS_OF_A_COST = 4;
  private static final double EXAMPLE_SHARE = 0.25;

  // Red and blue, which the colour-blind tell apart too.
  private static final String GREW = "\033[31m";
  private static final String SHRANK = "\033[34m";
  private static final String PLAIN = "\033[m";

  private final Comparison comparison;
  private final Amounts wholes;
  private final Amounts amounts;

  private final Map<String, String> shortNames;

  public DiffText(Comparison comparison, boolean hasFullNames) {
    this.comparison = comparison;
    shortNames =
        hasFullNames
            ? Map.of()
            : ShortNames.ofAll(comparison.rows().stream().map(Row::function).toList());
    Change whole = comparison.whole();
    wholes = Amounts.of(comparison.after().metric(), Math.max(whole.before(), whole.after()));
    amounts = comparison.scale() == Scale.SHARES ? Amounts.SHARES : wholes;
  }

  public void print(Output out, boolean hasColour) {
    printSummary(out);
    List<List<String>> cells = new ArrayList<>();
    int[] widths = new int[HEADINGS.size()];
    widen(widths, HEADINGS);
    for (Row row : comparison.rows()) {
      cells.add(cellsOf(row));
      widen(widths, cells.getLast());
    }
    out.line("#").put('#');
    for (int i = 0; i < widths.length; i++) {
      out.text(HEADINGS.get(i), widths[i] + gapBefore(i));
    }
    out.line("  Function");
    for (int i = 0; i < cells.size(); i++) {
      Row row = comparison.rows().get(i);
      if (i > 0 && !section(row).equals(section(comparison.rows().get(i - 1)))) {
        out.put('\n');
      }
      printRow(row, cells.get(i), widths, out, hasColour);
    }
  }

  String nameOf(String function) {
    return shortNames.getOrDefault(function, function);
  }

  Amounts amounts() {
    return amounts;
  }

  private void printSummary(Output out) {
    Change whole = comparison.whole();
    printSide("# Old: ", comparison.before(), out);
    out.put('\n');
    printSide("# New: ", comparison.after(), out);
    boolean isComparable =
        comparison.before().metric().unit().equals(comparison.after().metric().unit());
    if (isComparable && whole.difference() != 0) {
      out.text(" (" + Amounts.growth(whole) + (whole.isReal() ? "" : ", within noise") + ")");
    }
    out.put('\n').line("#");
    int grew = 0;
    int shrank = 0;
    for (Row row : comparison.rows()) {
      grew += section(row) == Trend.GREW ? 1 : 0;
      shrank += section(row) == Trend.SHRANK ? 1 : 0;
    }
    String what = comparison.scale() == Scale.SHARES ? "share" : "cost";
    String noise = comparison.hasSpread() ? "the spread of the runs" : "sampling noise";
    out.line(
        grew + shrank == 0
            ? "# No function's " + what + " changed by more than " + noise + "."
            : ("# Beyond " + noise + " (*), the " + what + " of " + grew)
                + ((grew == 1 ? " function" : " functions") + " grew and that of " + shrank)
                + " shrank.");
    if (comparison.hasSpread()) {
      printSpread(out);
    } else {
      double least = comparison.leastVisible(EXAMPLE_SHARE);
      out.line(
          least >= 100
              ? "# There are too few samples to tell much; record for longer or at a higher rate."
              : "# In a function with a quarter of the samples, noise hides a change of under "
                  + (percent(least) + "."));
    }
    if (comparison.before().interrupts() + comparison.after().interrupts() > 0) {
      out.text("# Interrupts are left out: " + interruptsOf(comparison.before()) + " of the old");
      out.line(" and " + interruptsOf(comparison.after()) + " of the new.");
    }
    if (isComparable && whole.isReal() && comparison.scale() == Scale.SHARES) {
      out.line("# The wholes differ. If both runs did the same work, --absolute says more.");
    }
  }

  /** Each function has a spread of its own, so the costliest stands for all. */
  private void printSpread(Output out) {
    Row costliest =
        comparison.rows().stream()
            .max(Comparator.comparingDouble(row -> row.self().before()))
            .orElse(null);
    if (costliest != null && costliest.self().before() > 0) {
      double self = costliest.self().before();
      Estimate estimate = comparison.judge().self(costliest.function());
      double least = 100 * estimate.margin(self, estimate.chance()) / self;
      out.text("# In ").name(nameOf(costliest.function()));
      out.line(
          ", the costliest function, noise can hide a change of under " + percent(least) + ".");
    }
  }

  private static String percent(double percent) {
    return Amounts.fixed(percent, percent < 10 ? 1 : 0) + "%";
  }

  private static String interruptsOf(Side side) {
    double interrupts = (double) side.interrupts();
    return Amounts.SHARES.plain(100 * interrupts / (interrupts + (double) side.whole().period()));
  }

  private void printSide(String label, Side side, Output out) {
    long period = side.whole().period();
    Amounts unit =
        side.metric().isTime() == comparison.after().metric().isTime()
            ? wholes
            : Amounts.of(side.metric(), (double) period);
    out.text(label).name(side.title());
    out.text(side.runCount() > 1 ? ", " + side.runCount() + " runs" : "");
    out.text(", " + Figures.count(side.whole().samples()));
    String event = side.metric().name();
    out.text(" samples").name(event.equals("samples") ? "" : " of " + event);
    if (side.runCount() > 1) {
      out.text(", " + unit.plain((double) period / side.runCount()) + " a run");
    } else if (period != side.whole().samples()) {
      out.text(", " + unit.plain((double) period) + " in all");
    }
    if (side.aggregate().lostSamples() > 0) {
      out.text(", " + Figures.count(side.aggregate().lostSamples()) + " samples lost");
    }
  }

  private static Trend section(Row row) {
    return switch (row.trend()) {
      case GREW, CALLEES_GREW -> Trend.GREW;
      case SHRANK, CALLEES_SHRANK -> Trend.SHRANK;
      case NOISE -> Trend.NOISE;
    };
  }

  private List<String> cellsOf(Row row) {
    List<String> cells = new ArrayList<>();
    for (Change change : List.of(row.self(), row.total())) {
      cells.add(amounts.plain(change.before()));
      cells.add(amounts.plain(change.after()));
      cells.add(amounts.signed(change.difference()) + (change.isReal() ? "*" : " "));
      cells.add(change.isReal() ? "(" + Amounts.growth(change) + ")" : "");
    }
    return cells;
  }

  private void printRow(Row row, List<String> cells, int[] widths, Output out, boolean hasColour) {
    out.put(' ');
    for (int i = 0; i < widths.length; i++) {
      Change change = i < CELLS_OF_A_COST ? row.self() : row.total();
      boolean isColoured = hasColour && change.isReal() && i % CELLS_OF_A_COST >= 2;
      out.text(isColoured ? (change.grew() ? GREW : SHRANK) : "");
      out.text(cells.get(i), widths[i] + gapBefore(i)).text(isColoured ? PLAIN : "");
    }
    out.spaces(2).name(nameOf(row.function()));
    String binary = row.binary().startsWith("[") ? row.binary() : "[" + row.binary() + "]";
    if (!row.binary().isEmpty() && !binary.startsWith(row.function())) {
      out.spaces(2).name(binary);
    }
    out.put('\n').spill();
  }

  private static int gapBefore(int cell) {
    return cell == 0 || cell % CELLS_OF_A_COST == CELLS_OF_A_COST - 1 ? 1 : 2;
  }

  private static void widen(int[] widths, List<String> cells) {
    for (int i = 0; i < widths.length; i++) {
      widths[i] = Math.max(widths[i], cells.get(i).length());
    }
  }
}
