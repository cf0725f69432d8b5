package dev.unspool.exchange.text;

import static dev.unspool.profile.AggregateBuilder.NONE;

import dev.unspool.profile.Location;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A line read as the first of a sample of perf script. Each of its fields may be absent:
 *
 * <pre>COMM PID/TID [CPU] MISC DATE TIME-OF-DAY SECONDS: PERIOD EVENT: OTHERS FRAME OTHERS</pre>
 *
 * A comm may hold anything, so the line is read outward from the time, or else from the event.
 */
final class SampleLine {
  private static final int ID_WIDTH = 6;
  private static final int PERIOD_WIDTH = 10;
  private static final int ADDRESS_WIDTH = 17;
  private static final int MAX_COMM_WORDS = 16;
  private static final List<String> LATE_FIELDS = List.of("ilen:", "insn:", "IPC:");

  String comm = Location.UNKNOWN;
  int pid = NONE;
  int tid = NONE;
  int cpu = NONE;
  long nanos = NONE;
  long period = NONE;
  @Nullable String event;

  /** Of a sample without a chain. */
  @Nullable String frame;

  /** Whether it tells of an mmap or the like, and of no sample. */
  boolean isRecord;

  private final Words words;

  /** perf pads each field to a width that tells which one it is, unless a paste has undone that. */
  enum Spacing {
    PADDED,
    SINGLE;

    static Spacing of(String line) {
      return line.contains("  ") ? PADDED : SINGLE;
    }
  }

  private final Spacing spacing;

  SampleLine(String line, Spacing spacing) {
    this.spacing = spacing;
    words = new Words(line);
    int near = Math.min(words.count(), MAX_COMM_WORDS);
    int time = 0;
    while (time < near && (nanos = nanosOf(time)) == NONE) {
      time++;
    }
    if (time < near) {
      readThread(time);
      int next = time + 1;
      if (next < words.count()
          && words.decimal(next) >= 0
          && (isEvent(next + 1) || !isAddressAfterTime(next))) {
        period = words.decimal(next++);
      }
      readRest(next);
      return;
    }
    int anchor = 0;
    while (anchor < words.count()
        && !isEvent(anchor)
        && !isPaddedAddress(anchor)
        && !startsRecord(anchor)) {
      anchor++;
    }
    boolean hasPeriod = anchor > 0 && words.decimal(anchor - 1) >= 0 && isPeriodBefore(anchor);
    period = hasPeriod ? words.decimal(anchor - 1) : NONE;
    readThread(hasPeriod ? anchor - 1 : anchor);
    readRest(anchor);
  }

  boolean hasTime() {
    return nanos != NONE;
  }

  /** Whether nothing but perf would print such a line. */
  boolean isCertain() {
    return hasTime()
        || isRecord
        || (frame != null && (event != null || frame.indexOf(' ') > 0))
        || (event != null && event.indexOf(':') > 0 && (tid != NONE || period != NONE));
  }

  /** An address may have no letter, and is followed by a name. */
  private boolean isAddressAfterTime(int word) {
    return spacing == Spacing.PADDED
        ? words.width(word) >= ADDRESS_WIDTH
        : word + 1 < words.count() && !words.isAddress(word + 1);
  }

  /** A thread's id is narrower, but a comm is padded to 16. */
  private boolean isPeriodBefore(int anchor) {
    if (spacing == Spacing.SINGLE) {
      return anchor > 1 && endsThread(anchor - 2);
    }
    return words.width(anchor - 1) >= PERIOD_WIDTH && (anchor > 1 || words.width(0) < 16);
  }

  private void readRest(int from) {
    int next = from;
    isRecord = next < words.count() && startsRecord(next);
    if (!isRecord && isEvent(next)) {
      String word = words.get(next++);
      event = word.substring(0, word.length() - 1);
    }
    // The data's address, a weight and a physical address look like the frame's, but have no name
    // or come earlier. In a tracepoint's text, only an address with a binary is taken for one.
    boolean isPlain = next < words.count() && words.isAddress(next);
    int found =
        isPlain && (words.last(words.count() - 1) == ')' || spacing == Spacing.SINGLE)
            ? next
            : NONE;
    for (int word = next; word < words.count(); word++) {
      if (isPaddedAddress(word)) {
        boolean isNamed = word + 1 < words.count() && !isPaddedAddress(word + 1);
        if (isPlain ? isNamed || found == NONE : isNamed && words.from(word).contains(" (")) {
          found = word;
        }
      }
    }
    frame = found == NONE || isRecord ? null : words.from(found);
  }

  /** Reads the words before {@code end}, from the last to the first. */
  private void readThread(int end) {
    int left = end;
    if (left >= 2 && isDate(words.get(left - 2))) {
      left -= 2;
    }
    if (left >= 2
        && isMisc(words.get(left - 1))
        && (cpuOf(left - 2) != NONE
            || words.decimal(left - 2) >= 0
            || words.get(left - 2).contains("/"))) {
      left--;
    }
    if (left >= 1 && (cpu = cpuOf(left - 1)) != NONE) {
      left--;
    }
    // Nothing but its width tells the 12 of the comm `worker 12` from an id.
    boolean mayBeId =
        left >= 1
            && (hasTime()
                || left == 1
                || spacing == Spacing.SINGLE
                || words.width(left - 1) >= ID_WIDTH);
    if (mayBeId && readIds(words.get(left - 1))) {
      left--;
    }
    comm = left == 0 ? Location.UNKNOWN : words.first(left);
  }

  private boolean readIds(String word) {
    int slash = word.indexOf('/');
    long first = idOf(word, 0, slash < 0 ? word.length() : slash);
    long second = slash < 0 ? first : idOf(word, slash + 1, word.length());
    if (first < NONE || second < NONE) {
      return false;
    }
    pid = (int) first;
    tid = (int) second;
    return true;
  }

  /** -1 is an id, that of a thread which has gone. Less is none. */
  private static long idOf(String word, int from, int to) {
    long id = Digits.decimal(word, from, to);
    return id >= 0 && id <= Integer.MAX_VALUE
        ? id
        : to - from == 2 && word.startsWith("-1", from) ? NONE : NONE - 1;
  }

  private int cpuOf(int index) {
    if (words.last(index) != ']') {
      return NONE;
    }
    String word = words.get(index);
    return word.startsWith("[") && word.length() <= "[99999]".length()
        ? (int) Digits.decimal(word, 1, word.length() - 1)
        : NONE;
  }

  private static boolean isDate(String word) {
    return word.length() == "2000-01-01".length()
        && Digits.endOfDecimal(word, 0) == 4
        && word.charAt(4) == '-'
        && word.charAt(7) == '-';
  }

  private static boolean isMisc(String word) {
    for (int at = 0; at < word.length(); at++) {
      if ("KUHGgMESp".indexOf(word.charAt(at)) < 0) {
        return false;
      }
    }
    return true;
  }

  private long nanosOf(int index) {
    if (words.last(index) != ':') {
      return NONE;
    }
    String word = words.get(index);
    int point = Digits.endOfDecimal(word, 0);
    int decimals = word.length() - point - 2;
    long seconds = Digits.decimal(word, 0, point);
    long fraction = Digits.decimal(word, point + 1, word.length() - 1);
    boolean isTime =
        seconds >= 0
            && seconds < 9_000_000_000L
            && fraction >= 0
            && word.charAt(point) == '.'
            && (decimals == 6 || decimals == 9 || (decimals < 6 && isUnpadded(index, point)));
    return isTime ? seconds * 1_000_000_000 + fraction * (decimals == 9 ? 1 : 1000) : NONE;
  }

  /**
   * simpleperf's older converter writes 501.000100 as 501.100, after an id or a CPU and before an
   * event. A leading zero shows a true fraction, which no known writer gives.
   */
  private boolean isUnpadded(int time, int point) {
    String word = words.get(time);
    return (word.charAt(point + 1) != '0' || word.endsWith(".0:"))
        && time > 0
        && endsThread(time - 1)
        && (isEvent(time + 1) || (isEvent(time + 2) && words.decimal(time + 1) >= 0));
  }

  /** Whether a word looks like a CPU or a thread's id. */
  private boolean endsThread(int word) {
    return cpuOf(word) != NONE || words.decimal(word) >= 0 || words.get(word).matches("\\d+/\\d+");
  }

  private boolean isEvent(int word) {
    return word < words.count()
        && words.last(word) == ':'
        && words.end(word) - words.start(word) > 1
        && !LATE_FIELDS.contains(words.get(word));
  }

  private boolean startsRecord(int word) {
    return words.get(word).startsWith("PERF_RECORD_");
  }

  private boolean isPaddedAddress(int word) {
    return words.width(word) >= ADDRESS_WIDTH && words.isAddress(word);
  }
}
