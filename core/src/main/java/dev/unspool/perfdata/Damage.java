package dev.unspool.perfdata;

import java.util.ArrayList;
import java.util.List;

/** What was wrong with a recording that could be read nonetheless. */
public final class Damage {
  private final List<String> warnings = new ArrayList<>();
  private String firstFault = "";
  private long firstPosition;
  private long faults;
  private long skippedBytes;

  public void warn(String warning) {
    warnings.add(warning);
  }

  /** Notes bytes that were passed over. Only the first such place is described. */
  public void skipped(long position, long bytes, String cause) {
    if (faults++ == 0 || position < firstPosition) {
      firstPosition = position;
      firstFault = "at offset " + position + " (" + cause + ")";
    }
    skippedBytes += bytes;
  }

  public List<String> warnings() {
    List<String> all = new ArrayList<>(warnings);
    if (faults > 0) {
      String others = faults == 1 ? "" : " and in " + (faults - 1) + " more places";
      all.add("damaged " + firstFault + others + "; " + skippedBytes + " bytes were skipped");
    }
    return all;
  }
}
