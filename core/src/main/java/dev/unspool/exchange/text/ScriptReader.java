package dev.unspool.exchange.text;

import static dev.unspool.profile.AggregateBuilder.NONE;

import dev.unspool.base.Malformed;
import dev.unspool.profile.AggregateBuilder;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Profile.Labels;
import java.io.IOException;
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
  private static final int EXPANDED_WIDTH = 18;

  /** How the fields start that perf prints after a chain, but for branches. */
  private static final List<String> TRAILERS = List.of("ABI:", "ilen:", "insn:", "IPC:", "|", "0x");

  private final AggregateBuilder into;
  private final boolean hasHeadlines;
  private final ScriptChain chain;
  private final Skipped skipped = new Skipped();
  private final Set<String> kindsSeen = new HashSet<>();
  private @Nullable SampleLine first;
  private long sum;

  private @Nullable SampleLine current;
  private String currentLine = "";
  private int currentNumber;
  private boolean hasChain;

  /** With {@code hasHeadlines}, a chain before the first one is what `tail` left of a sample. */
  ScriptReader(AggregateBuilder into, boolean hasHeadlines) {
    this.into = into;
    this.hasHeadlines = hasHeadlines;
    chain = new ScriptChain(into);
  }

  static boolean isPaddedFrame(String line) {
    int start = line.length() - line.stripLeading().length();
    int end = Digits.endOfHex(line, start);
    return (line.startsWith("\t") ? end == 17 : end >= EXPANDED_WIDTH && start > 1)
        && ScriptFrame.parse(line) != null;
  }

  void read(Lines lines) throws IOException {
    for (String line; (line = lines.next()) != null; ) {
      read(line, lines.number());
    }
    finishSample();
    if (first == null) {
      throw new Malformed("it looks like the text of perf script, but holds no sample");
    }
    skipped.tell(into, "no part of a sample");
  }

  private void read(String line, int number) {
    if (line.isEmpty()) {
      if (current != null && !current.isCertain()) {
        finishSample();
      }
      return;
    } else if (line.charAt(0) == '\t' && addToChain(line, number)) {
      return;
    }
    SampleLine headline = new SampleLine(line);
    if (headline.hasTime()) {
      begin(headline, line, number);
    } else if (!line.startsWith("#") && !continuesSample(line, number, headline)) {
      begin(headline, line, number);
    }
  }

  private boolean continuesSample(String line, int number, SampleLine headline) {
    SampleLine open = current;
    boolean awaitsChain = open != null && (hasChain || open.frame == null);
    boolean isFrame =
        isPaddedFrame(line) || (awaitsChain && headline.event == null && endsInBinary(line));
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
    return isIndented && (open.isRecord || chain.addSource(line));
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
    } else if (!hasChain) {
      chain.clear(); // what looked like a frame in the headline was the address of data
    }
    if (!chain.add(line)) {
      return false;
    }
    hasChain = true;
    SampleLine layout = first;
    if (open == null) {
      open = new SampleLine("");
      current = open;
      currentLine = line;
      currentNumber = number;
    }
    if (layout != null && !open.isCertain() && !isLike(open, layout)) {
      throw new Malformed(
          number == currentNumber
              ? Lines.place(number, line) + " is a frame of no sample"
              : Lines.place(currentNumber, currentLine)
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
