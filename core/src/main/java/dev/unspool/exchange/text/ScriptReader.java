package dev.unspool.exchange.text;

import static dev.unspool.profile.AggregateBuilder.NONE;

import dev.unspool.base.Malformed;
import dev.unspool.profile.AggregateBuilder;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Profile.Labels;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One reading of perf script's text. A sample lasts until the next headline, so blank lines matter
 * only where headlines are too bare to be told from other text.
 */
final class ScriptReader {
  private static final String PLAIN_EVENT = "samples";

  /** A chain's address is padded to 16 after a tab, which an editor may have made spaces. */
  private static final int TABBED_WIDTH = 17;

  private static final int EXPANDED_WIDTH = 18;

  /** How the fields start that perf prints after a chain, but for branches. */
  private static final List<String> TRAILERS = List.of("ABI:", "ilen:", "insn:", "IPC:", "|", "0x");

  private final AggregateBuilder into;
  private final boolean hasHeadlines;
  private final SampleLine.Spacing spacing;
  private final ScriptChain chain;
  private final Skipped skipped = new Skipped();
  private final Set<String> kindsSeen = new HashSet<>();
  private @Nullable SampleLine first;
  private long sum;

  private @Nullable SampleLine current;
  private String currentLine = "";
  private int currentNumber;
  private boolean hasChain;
  private int lastBlank; // the number of that line

  /** With {@code hasHeadlines}, a chain before the first one is what `tail` left of a sample. */
  ScriptReader(AggregateBuilder into, boolean hasHeadlines, SampleLine.Spacing spacing) {
    this.spacing = spacing;
    this.into = into;
    this.hasHeadlines = hasHeadlines;
    chain = new ScriptChain(into);
  }

  /** With a space for each tab between its fields. A tab at the start indents a frame. */
  static String spaced(String line) {
    return line.indexOf('\t', 1) < 0 ? line : line.charAt(0) + line.substring(1).replace('\t', ' ');
  }

  static boolean isComment(String line) {
    return line.stripLeading().startsWith("#");
  }

  static boolean isPaddedFrame(String line) {
    int start = line.length() - line.stripLeading().length();
    int end = Digits.endOfHex(line, start);
    return (line.startsWith("\t") ? end == TABBED_WIDTH : end >= EXPANDED_WIDTH && start > 1)
        && !startsWithId(line, end)
        && ScriptFrame.parse(line) != null;
  }

  /** A comm such as cc1 passes for an address, but what follows it passes for no name. */
  private static boolean startsWithId(String line, int from) {
    String rest = line.substring(from).stripLeading();
    int end = Digits.endOfDecimal(rest, 0);
    return end > 0 && (rest.startsWith(" ", end) || rest.startsWith("/", end));
  }

  void read(InputStream in) throws IOException {
    PastedText.read(in, (line, number) -> read(spaced(line), number));
    finishSample();
    if (first == null) {
      throw new Malformed("it looks like the text of perf script, but holds no sample");
    }
    skipped.tell(into, "no part of a sample");
  }

  private void read(String line, int number) {
    if (line.isEmpty()) {
      lastBlank = number;
      if (current != null && !current.isCertain()) {
        finishSample();
      }
      return;
    }
    // Most lines are frames that have come before.
    boolean isTabbed = line.charAt(0) == '\t';
    if (isTabbed && chain.knows(line) && addToChain(line, number)) {
      return;
    }
    SampleLine headline = new SampleLine(line, spacing);
    boolean isHeadline =
        headline.hasTime() || (isTabbed && headline.event != null && headline.tid != NONE);
    if (isHeadline && !isPaddedFrame(line)) {
      begin(headline, line, number);
    } else if (!(isTabbed && addToChain(line, number))
        && !isComment(line)
        && !continuesSample(line, number, headline)) {
      begin(headline, line, number);
    }
  }

  private boolean continuesSample(String line, int number, SampleLine headline) {
    SampleLine open = current;
    boolean awaitsChain = open != null && (hasChain || open.frame == null);
    // Where headlines have times, they are told from frames without any indentation.
    boolean isTimed = open != null && open.hasTime();
    boolean adjoins = isTimed && awaitsChain && lastBlank < number - 1;
    boolean isFrame =
        isPaddedFrame(line)
            || adjoins
            || (awaitsChain && (isTimed || headline.event == null) && endsInBinary(line));
    if (isFrame && addToChain(line, number)) {
      return true;
    } else if (open == null || (headline.isCertain() && !open.hasTime())) {
      return false;
    }
    String text = line.stripLeading();
    for (String trailer : TRAILERS) {
      if (text.startsWith(trailer)) {
        return true;
      }
    }
    boolean isIndented = text.length() < line.length();
    boolean maySayWhere = isIndented || (isTimed && lastBlank < number - 1 && !headline.isRecord);
    return (isIndented && open.isRecord) || (maySayWhere && chain.addSource(line));
  }

  private static boolean endsInBinary(String line) {
    return line.endsWith(ScriptFrame.INLINED)
        || (line.endsWith(")") && (line.contains(" (/") || line.contains(" ([")));
  }

  private boolean addToChain(String line, int number) {
    SampleLine open = current;
    if (open != null && open.isRecord) {
      return true;
    } else if (open == null && first == null && hasHeadlines) {
      skipped.add(number, line);
      return true;
    } else if (!hasChain && ScriptFrame.parse(line) != null) {
      chain.clear(); // what looked like a frame in the headline was the address of data
    }
    if (!chain.add(line)) {
      return false;
    }
    hasChain = true;
    SampleLine layout = first;
    if (open == null) {
      open = new SampleLine("", spacing);
      current = open;
      currentLine = line;
      currentNumber = number;
    }
    if (layout != null && !open.isCertain() && !isLike(open, layout)) {
      throw new Malformed(
          number == currentNumber
              ? PastedText.place(number, line) + " is a frame of no sample"
              : PastedText.place(currentNumber, currentLine)
                  + " is followed by frames at line "
                  + number
                  + ", but is not the start of a sample");
    }
    return true;
  }

  private static boolean isLike(SampleLine a, SampleLine b) {
    return a.hasTime() == b.hasTime() && (a.event == null) == (b.event == null);
  }

  private void begin(SampleLine headline, String line, int number) {
    finishSample();
    current = headline;
    currentLine = line;
    currentNumber = number;
    if (headline.frame != null) {
      var _ = chain.add(headline.frame);
    }
  }

  private void finishSample() {
    SampleLine headline = current;
    if (headline != null && !headline.isRecord) {
      // A line such as `make` may be a sample with an empty chain, or a title.
      String kind =
          headline.hasTime() ? "" : headline.event != null ? headline.event : headline.comm;
      SampleLine layout = first;
      boolean fits = layout == null || headline.hasTime() || !layout.hasTime();
      if (fits
          && (hasChain || headline.isCertain() || !chain.isEmpty() || kindsSeen.contains(kind))) {
        kindsSeen.add(kind);
        first = layout == null ? headline : layout;
        add(headline);
      } else {
        skipped.add(currentNumber, currentLine);
      }
    }
    current = null;
    hasChain = false;
    chain.clear();
  }

  private void add(SampleLine headline) {
    String name = headline.event == null ? PLAIN_EVENT : headline.event;
    boolean hasPeriod = headline.period != NONE;
    boolean hasStacks = hasChain || headline.frame == null; // an empty chain is not printed
    Metric event = into.metric(name, hasPeriod ? Units.of(name) : Metric.COUNT, hasStacks);
    Labels labels =
        into.labels(event, into.task(headline.pid, headline.tid, headline.comm, ""), headline.cpu);
    long period = hasPeriod ? headline.period : 1;
    sum += period;
    if (sum < 0) {
      throw new Malformed("at line " + currentNumber + " the periods add up to more than 2^63");
    } else if (headline.hasTime()) {
      into.addTimed(labels, chain.stack(), period, headline.nanos);
    } else {
      into.add(labels, chain.stack(), 1, period);
    }
  }
}
