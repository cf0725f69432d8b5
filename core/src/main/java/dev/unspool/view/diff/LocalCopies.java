package dev.unspool.view.diff;

import dev.unspool.profile.Functions;
import dev.unspool.symbol.demangle.Demangler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Finds the inlined copies of local C++ functions. GCC gives those no linkage name, so what one
 * build calls {@code app::Parser::next} is a bare {@code next} in a build that inlines it. They are
 * matched by identifier and file, and by line where a file has several of one name.
 */
final class LocalCopies {
  private record Copy(int side, int function, String identifier, boolean isBare) {}

  private final List<Functions> sides;
  private final List<Map<Integer, String>> rows = List.of(new HashMap<>(), new HashMap<>());

  LocalCopies(Functions before, Functions after) {
    sides = List.of(before, after);
    Set<String> bare = new HashSet<>();
    List<Copy> copies = new ArrayList<>();
    for (int side = 0; side < 2; side++) {
      for (int function = 0; function < sides.get(side).size(); function++) {
        Copy copy = copyOf(side, function);
        copies.add(copy);
        if (copy.isBare()) {
          bare.add(copy.identifier());
        }
      }
    }
    Set<String> both = new HashSet<>();
    for (Copy copy : copies) {
      if (!copy.isBare() && bare.contains(copy.identifier())) {
        both.add(copy.identifier());
      }
    }
    Map<String, List<Copy>> byFile = new HashMap<>();
    for (Copy copy : copies) {
      String file = both.contains(copy.identifier()) ? of(copy).fileSuffix(copy.function()) : "";
      if (!file.isEmpty()) {
        byFile.computeIfAbsent(copy.identifier() + file, _ -> new ArrayList<>()).add(copy);
      }
    }
    byFile.values().forEach(this::joinByLine);
  }

  /** The row of each function of a side that has such copies or is one. */
  Map<Integer, String> rows(int side) {
    return rows.get(side);
  }

  private Functions of(Copy copy) {
    return sides.get(copy.side());
  }

  private Copy copyOf(int side, int function) {
    String symbol = sides.get(side).symbol(function);
    if (!symbol.startsWith("_Z")) {
      int arguments = symbol.startsWith("operator") ? -1 : symbol.indexOf('<');
      return new Copy(
          side, function, arguments > 0 ? symbol.substring(0, arguments) : symbol, true);
    }
    String name = shortName(symbol);
    int scope = name.lastIndexOf("::");
    return new Copy(side, function, scope < 0 ? name : name.substring(scope + 2), false);
  }

  private static String shortName(String symbol) {
    return LastingName.of(Demangler.demangle(symbol, Demangler.Form.SHORT));
  }

  private void joinByLine(List<Copy> namesakes) {
    Map<Integer, List<Copy>> byLine = new HashMap<>();
    List<Set<Integer>> lines = List.of(new HashSet<>(), new HashSet<>());
    for (Copy copy : namesakes) {
      int line = of(copy).source(copy.function()).functionLine();
      byLine.computeIfAbsent(line, _ -> new ArrayList<>()).add(copy);
      lines.get(copy.side()).add(line);
    }
    if (lines.getFirst().size() <= 1 && lines.getLast().size() <= 1) {
      join(namesakes); // it may have moved
    } else {
      byLine.values().forEach(this::join);
    }
  }

  /** The instances of a template share a row, since their bare names spell arguments otherwise. */
  private void join(List<Copy> copies) {
    TreeSet<String> names = new TreeSet<>();
    TreeSet<String> shortNames = new TreeSet<>();
    Set<String> builds = new HashSet<>();
    boolean hasBare = false;
    for (Copy copy : copies) {
      builds.add(of(copy).build(copy.function()));
      hasBare |= copy.isBare();
      if (!copy.isBare()) {
        names.add(LastingName.of(of(copy).plainName(copy.function())));
        shortNames.add(shortName(of(copy).symbol(copy.function())));
      }
    }
    if (hasBare && !names.isEmpty() && (builds.size() > 1 || builds.contains(""))) {
      String row = names.size() == 1 ? names.first() : shortNames.first();
      copies.forEach(copy -> rows.get(copy.side()).put(copy.function(), row));
    }
  }
}
