package dev.unspool.view.browser;

import dev.unspool.base.Failure;
import dev.unspool.view.annotate.Annotation;
import dev.unspool.view.annotate.Annotation.Flag;
import dev.unspool.view.report.HistogramEntry;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;

/** A function's source and instructions with their costs. */
final class AnnotationPane extends Pane {
  private static final int SCROLL_STEP = 8;

  /** The samples of the function and the first headings are not among the lines. */
  private static final int PREAMBLE = 2;

  private enum Listing {
    BOTH(Flag.SOURCE, Flag.INSTRUCTIONS, Flag.INTERLEAVED),
    SOURCE(Flag.SOURCE),
    INSTRUCTIONS(Flag.INSTRUCTIONS);

    @SuppressWarnings("ImmutableEnumChecker") // Set.of gives an immutable one
    final Set<Flag> flags;

    Listing(Flag... flags) {
      this.flags = Set.of(flags);
    }
  }

  private final ChosenFunction function;
  private final BitSet sourceLines = new BitSet();
  private BrowsedProfile profile;
  private Listing listing = Listing.BOTH;
  private boolean isIntel;
  private List<String> lines = List.of();
  private List<Integer> byWeight = List.of();
  private String heading = "";
  private String summary = "";
  private String sought = "";
  private int shift;

  AnnotationPane(Browser browser, ChosenFunction function) {
    super(browser);
    this.function = function;
    profile = browser.profile();
    start();
  }

  private void start() {
    List<String> notes = annotate();
    if (!notes.isEmpty()) {
      browser.tell(notes.getFirst().replace('\n', ' '));
    }
    jump(0);
  }

  /** Gives what is missing from the listing. */
  private List<String> annotate() {
    int number = function.numberIn(profile.names().functions());
    if (number == HistogramEntry.NO_FUNCTION) {
      throw new Failure(function.name() + " has no samples any more");
    }
    Set<Flag> flags = EnumSet.of(Flag.CHILDREN);
    flags.addAll(listing.flags);
    flags.addAll(isIntel ? Set.of(Flag.INTEL_SYNTAX) : Set.of());
    Annotation annotation =
        Annotation.of(
            number,
            function.samplesIn(profile),
            profile.names(),
            new Annotation.Options(function.metricsIn(profile), profile.sources(), flags));
    PrintedLines printed = new PrintedLines();
    Map<Integer, Long> weights = new TreeMap<>();
    sourceLines.clear();
    annotation.printSamples(printed.out, false);
    annotation.printListings(
        printed.out,
        true,
        new Annotation.Lines() {
          @Override
          public void costing(long weight) {
            if (weight > 0) {
              weights.put(printed.lines().size() - PREAMBLE, weight);
            }
          }

          @Override
          public void source() {
            sourceLines.set(printed.lines().size() - PREAMBLE);
          }
        });
    List<String> all = printed.lines();
    if (all.size() < PREAMBLE) {
      throw new Failure(String.join("; ", annotation.notes()));
    }
    summary = all.getFirst();
    heading = " " + all.get(1).substring(1);
    lines = all.subList(PREAMBLE, all.size());
    byWeight =
        weights.keySet().stream()
            .sorted(Comparator.<Integer, Long>comparing(weights::get).reversed())
            .toList();
    return annotation.notes();
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // a new picture of a live profile is a new object
  void update(int width) {
    if (profile != browser.profile()) {
      profile = browser.profile();
      try {
        var _ = annotate();
      } catch (Failure faded) {
        summary = faded.message();
      }
    }
  }

  /** To the line of this rank by weight. */
  private void jump(int rank) {
    centre(byWeight.isEmpty() ? 0 : byWeight.get(Math.floorMod(rank, byWeight.size())));
  }

  @Override
  String title() {
    return function.name() + " in " + function.binary();
  }

  @Override
  AttributedString heading(int width) {
    return shifted(new AttributedString(heading));
  }

  @Override
  int size() {
    return lines.size();
  }

  @Override
  AttributedString line(int index, int width) {
    AttributedString line = AttributedString.fromAnsi(lines.get(index));
    return shifted(
        sourceLines.get(index)
            ? new AttributedString(
                line.toString(), AttributedStyle.DEFAULT.foreground(AttributedStyle.CYAN))
            : line);
  }

  private AttributedString shifted(AttributedString line) {
    return line.columnSubSequence(shift, Integer.MAX_VALUE);
  }

  @Override
  String detail() {
    return summary;
  }

  @Override
  String hints() {
    return "Tab next hottest  s source/instructions  c calls  / find  Esc back  ? keys";
  }

  @Override
  boolean press(String key) {
    switch (key) {
      case "H" -> jump(0);
      case "Tab" -> jump(byWeight.indexOf(cursor) + 1);
      case "ShiftTab" -> jump(Math.max(0, byWeight.indexOf(cursor)) - 1);
      case "Right" -> shift += SCROLL_STEP;
      case "Left" -> shift = Math.max(0, shift - SCROLL_STEP);
      case "c" -> browser.open(new CallsPane(browser, function));
      case "n" -> find(cursor + 1);
      case "/" -> {
        int from = cursor;
        browser.ask(
            "Find: ",
            "",
            text -> {
              sought = text;
              find(from);
            });
      }
      case "s" -> {
        listing = Listing.values()[(listing.ordinal() + 1) % Listing.values().length];
        start();
      }
      case "M" -> {
        isIntel = !isIntel;
        var _ = annotate();
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private void find(int from) {
    for (int step = 0; step < lines.size(); step++) {
      int index = (from + step) % lines.size();
      if (AttributedString.stripAnsi(lines.get(index)).contains(sought)) {
        centre(index);
        return;
      }
    }
    browser.tell("not found");
  }
}
