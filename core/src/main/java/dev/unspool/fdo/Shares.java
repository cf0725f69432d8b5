package dev.unspool.fdo;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Shares of the samples, for messages. */
final class Shares {
  private static final int MOST_BINARIES = 3;

  private Shares() {}

  /** Only all is 100%, and only nothing is 0%. */
  static String percent(long part, long whole) {
    long rounded = Math.round(100.0 * part / whole);
    return (part == 0 || part == whole
            ? "" + rounded
            : rounded == 0 ? "<1" : "" + Math.min(99, rounded))
        + "%";
  }

  /** As in {@code libc.so.6 (60.0%), ld.so (5.0%)}. */
  static String largest(Map<String, Long> binaries, long samples) {
    List<Map.Entry<String, Long>> entries = new ArrayList<>(binaries.entrySet());
    entries.sort(Map.Entry.<String, Long>comparingByValue().reversed());
    List<String> shares = new ArrayList<>();
    for (Map.Entry<String, Long> entry :
        entries.subList(0, Math.min(MOST_BINARIES, entries.size()))) {
      shares.add(entry.getKey() + " (" + percent(entry.getValue(), samples) + ")");
    }
    return String.join(", ", shares);
  }
}
