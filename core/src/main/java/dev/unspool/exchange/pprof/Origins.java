package dev.unspool.exchange.pprof;

import dev.unspool.base.Malformed;
import dev.unspool.stack.Origin;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** How a sample's frames were found, as a label spells it: {@code sampled*1 table*12}. */
final class Origins {
  private Origins() {}

  /** Empty if all were sampled. */
  static String spell(List<Origin> origins) {
    if (Collections.frequency(origins, Origin.SAMPLED) == origins.size()) {
      return "";
    }
    StringBuilder text = new StringBuilder();
    for (int start = 0, end = 1; start < origins.size(); start = end++) {
      while (end < origins.size() && origins.get(end) == origins.get(start)) {
        end++;
      }
      text.append(start == 0 ? "" : " ").append(origins.get(start).label());
      text.append('*').append(end - start);
    }
    return text.toString();
  }

  static List<Origin> parse(String text, int frames) {
    if (text.isEmpty()) {
      return Collections.nCopies(frames, Origin.SAMPLED);
    }
    List<Origin> origins = new ArrayList<>();
    for (String run : text.split(" ", -1)) {
      int star = run.indexOf('*');
      Origin origin = star < 0 ? null : Origin.labelled(run.substring(0, star));
      int count = countAfter(star, run);
      if (origin == null || count < 0 || count > frames - origins.size()) {
        throw misfit(text, frames);
      }
      origins.addAll(Collections.nCopies(count, origin));
    }
    if (origins.size() < frames) {
      throw misfit(text, frames);
    }
    return origins;
  }

  private static int countAfter(int star, String run) {
    try {
      return Integer.parseInt(run.substring(star + 1));
    } catch (NumberFormatException _) {
      return -1;
    }
  }

  private static Malformed misfit(String text, int frames) {
    return new Malformed("the origins '" + text + "' do not fit a sample of " + frames + " frames");
  }
}
