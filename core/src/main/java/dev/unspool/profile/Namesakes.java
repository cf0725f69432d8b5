package dev.unspool.profile;

import com.carrotsearch.hppc.IntHashSet;
import dev.unspool.base.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The functions that have one plain name. Where there are several, each name gets as little more as
 * tells them apart: the parameters, and within one binary the file, the line, the folders or the
 * address.
 */
final class Namesakes {
  /** Bounds the work for a profile in which countless functions have one name. */
  private static final int MAX_COMPARED = 1000;

  private enum Detail {
    FILE,
    LINE,
    PATH,
    ADDRESS,
    NUMBER
  }

  private final List<FunctionCopy> copies = new ArrayList<>(1);

  /** For each function, the copy that tells the most. */
  private final Map<Integer, FunctionCopy> best = new LinkedHashMap<>(2);

  private boolean areApart = true;

  /** Gives the best copy of its function, which gets the number {@code unused} if it is new. */
  FunctionCopy add(FunctionCopy copy, int unused) {
    FunctionCopy same = copies.isEmpty() ? null : find(copy);
    copy.function = same == null ? unused : same.function;
    copies.add(copy);
    FunctionCopy known = best.get(copy.function);
    if (known != null && (known.isMangled() || !copy.isMangled())) {
      return known;
    }
    best.put(copy.function, copy);
    areApart = best.size() == 1;
    return copy;
  }

  /** Two functions of one build never become one by way of a third of another build. */
  private @Nullable FunctionCopy find(FunctionCopy wanted) {
    List<FunctionCopy> known =
        new ArrayList<>(copies.subList(Math.max(0, copies.size() - MAX_COMPARED), copies.size()));
    known.removeIf(copy -> !copy.scope.equals(wanted.scope));
    IntHashSet others = new IntHashSet();
    for (FunctionCopy copy : known) {
      if (copy.isOfSameBuild(wanted)) {
        if (copy.isSame(wanted)) {
          return copy;
        }
        others.add(copy.function);
      }
    }
    FunctionCopy found = null;
    for (FunctionCopy copy : known) {
      if (!others.contains(copy.function)
          && (found == null || copy.isUnchanged(wanted))
          && copy.mayBeSame(wanted)) {
        found = copy;
      }
    }
    return found;
  }

  /** Brings the names of the best copies up to date. */
  void tellApart() {
    if (areApart) {
      return;
    }
    areApart = true;
    Set<String> signatures = new HashSet<>();
    Map<String, List<FunctionCopy>> groups = new HashMap<>();
    for (FunctionCopy copy : best.values()) {
      signatures.add(copy.signature());
      groups
          .computeIfAbsent(copy.scope + "\0" + copy.signature(), _ -> new ArrayList<>())
          .add(copy);
    }
    for (List<FunctionCopy> group : groups.values()) {
      List<String> places = group.size() == 1 ? List.of("") : placesOf(group);
      for (int i = 0; i < group.size(); i++) {
        FunctionCopy copy = group.get(i);
        copy.place = places.get(i);
        copy.name = (signatures.size() > 1 ? copy.signature() : copy.plainName) + copy.place;
      }
    }
  }

  private static List<String> placesOf(List<FunctionCopy> group) {
    List<String> places = new ArrayList<>();
    for (Detail detail : Detail.values()) {
      places.clear();
      for (FunctionCopy copy : group) {
        places.add(placeOf(copy, detail, places.size() + 1));
      }
      if (new HashSet<>(places).size() == group.size()) {
        break;
      }
    }
    return places;
  }

  private static String placeOf(FunctionCopy copy, Detail detail, int number) {
    String path = copy.path();
    String line = copy.level.functionLine() > 0 ? ":" + copy.level.functionLine() : "";
    long start = copy.level.functionStart();
    return switch (detail) {
      case FILE -> copy.inFile();
      case LINE -> path.isEmpty() ? "" : " (" + Text.baseName(path) + line + ")";
      case PATH -> path.isEmpty() ? "" : " (" + path + line + ")";
      case ADDRESS ->
          start == 0 ? placeOf(copy, Detail.PATH, number) : " (0x" + Long.toHexString(start) + ")";
      case NUMBER -> " (#" + number + ")";
    };
  }
}
