package dev.unspool.view.script;

import java.util.ArrayList;
import java.util.List;

/** perf's words for the bit-fields of {@code perf_mem_data_src}, which say how an access went. */
final class DataSource {
  private enum Part {
    OPERATION(0, 5, "N/A,LOAD,STORE,PFETCH,EXEC"),
    LEVEL(
        5,
        14,
        "N/A,,,L1,LFB/MAB,L2,L3,Local RAM,Remote RAM (1 hop),Remote RAM (2 hops),"
            + "Remote Cache (1 hop),Remote Cache (2 hops),I/O,Uncached"),
    SNOOP(19, 5, "N/A,None,Hit,Miss,HitM"),
    LOCK(24, 2, "N/A,Yes"),
    TLB(26, 7, "N/A,,,L1,L2,Walker,Fault"),
    LEVEL_NUMBER(33, 4, ",L1,L2,L3,L4,L5,L6,L7,L8,CXL,I/O,Any cache,LFB/MAB,RAM,PMEM,N/A"),
    REMOTE(37, 1, ",Remote "),
    SNOOP_MORE(38, 2, "Fwd,Peer"),
    BLOCKED(40, 3, "N/A,Data,Addr"),
    HOPS(43, 3, ",core; same node ,node; same socket ,socket; same board ,board ,,,");

    private final int shift;
    private final int width;
    private final String names;

    Part(int shift, int width, String names) {
      this.shift = shift;
      this.width = width;
      this.names = names;
    }

    int in(long word) {
      return (int) (word >>> shift) & ((1 << width) - 1);
    }

    /** Its name, where it is a number. */
    String valueIn(long word) {
      return names.split(",", -1)[in(word)].replace(';', ',');
    }

    /** The names of its bits that are set. */
    List<String> bitsIn(long word) {
      List<String> set = new ArrayList<>();
      String[] all = names.split(",", -1);
      for (int bit = 0; bit < width; bit++) {
        if ((in(word) >>> bit & 1) != 0 && !all[bit].isEmpty()) {
          set.add(all[bit]);
        }
      }
      return set;
    }

    /** For the cache level and the TLB, whose second and third bits tell that. */
    String outcomeIn(long word) {
      return ((in(word) & 2) != 0 ? " hit" : "") + ((in(word) & 4) != 0 ? " miss" : "");
    }
  }

  private DataSource() {}

  static String describe(long word) {
    List<String> levels = Part.HOPS.in(word) != 0 ? new ArrayList<>() : Part.LEVEL.bitsIn(word);
    if (Part.LEVEL_NUMBER.in(word) != 0) {
      levels.add(Part.LEVEL_NUMBER.valueIn(word));
    }
    List<String> snoops = Part.SNOOP.bitsIn(word);
    snoops.addAll(Part.SNOOP_MORE.bitsIn(word));
    return ("|OP " + firstOf(Part.OPERATION.bitsIn(word)))
        + ("|LVL " + Part.REMOTE.valueIn(word) + Part.HOPS.valueIn(word))
        + (anyOf(levels, " or ") + Part.LEVEL.outcomeIn(word))
        + ("|SNP " + anyOf(snoops, " or "))
        + ("|TLB " + anyOf(Part.TLB.bitsIn(word), " or ") + Part.TLB.outcomeIn(word))
        + ("|LCK " + firstOf(Part.LOCK.bitsIn(word)))
        + ("|BLK  " + anyOf(Part.BLOCKED.bitsIn(word), " "));
  }

  private static String firstOf(List<String> names) {
    return names.isEmpty() ? "No" : names.getFirst();
  }

  private static String anyOf(List<String> names, String between) {
    return names.isEmpty() ? "N/A" : String.join(between, names);
  }
}
