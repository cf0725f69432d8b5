package dev.unspool.view.diff;

import dev.unspool.base.Failure;
import dev.unspool.base.Numbering;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Which functions of two profiles are compared in one row.
 *
 * <p>Functions with one {@link LastingName} are a family, and a family's members differ in their
 * parameters or place. A member that both profiles have is a row. If each profile has members left
 * over, a parameter may have been added or the code moved, and nothing says which became which.
 * They then share one row, unless both profiles are of one build. The stripped functions of a
 * binary are a family too, whose starts mean nothing to another build.
 */
public final class Matching {
  private static final int IN_OLD = 1;
  private static final int IN_NEW = 2;
  private static final int IN_BOTH = IN_OLD | IN_NEW;

  /** {@code side} is 0 in the old profile and 1 in the new. */
  private record Member(int side, Functions functions, int function) {
    String symbol() {
      return functions.symbol(function);
    }

    String build() {
      return functions.build(function);
    }
  }

  private final Numbering<String> rows = new Numbering<>();
  private final List<Names> names;
  private final int[][] rowOfFunction = new int[2][];

  public Matching(Names before, Names after) {
    names = List.of(before, after);
    List<List<String>> lasting =
        List.of(lastingNames(before.functions()), lastingNames(after.functions()));
    Set<String> older = new HashSet<>(lasting.getFirst());
    Set<String> newer = new HashSet<>(lasting.getLast());
    Map<String, List<Member>> families = new LinkedHashMap<>();
    LocalCopies copies = new LocalCopies(before.functions(), after.functions());
    for (int side = 0; side < 2; side++) {
      Functions functions = names.get(side).functions();
      rowOfFunction[side] = new int[functions.size()];
      for (int function = 0; function < functions.size(); function++) {
        String row = copies.rows(side).get(function);
        if (row != null) {
          rowOfFunction[side][function] = rows.of(row);
          continue;
        }
        String name = lasting.get(side).get(function);
        // Folded stacks have only the whole name, which is longer where a namesake was sampled.
        String bare = LastingName.withoutDetail(name);
        boolean isSplit = older.contains(bare) != newer.contains(bare);
        families
            .computeIfAbsent(isSplit || isStripped(name) ? bare : name, _ -> new ArrayList<>())
            .add(new Member(side, functions, function));
      }
    }
    families.forEach(this::match);
  }

  /** One for each event of the old profile that has any weight. */
  public List<Side> before(Aggregate aggregate) {
    return sides(new RunSet(aggregate, names.getFirst(), 1), 0);
  }

  public List<Side> after(Aggregate aggregate) {
    return sides(new RunSet(aggregate, names.getLast(), 1), 1);
  }

  Pairing pair(Sides<RunSet> runs) {
    return new Pairing(sides(runs.before(), 0), sides(runs.after(), 1));
  }

  String rowOf(int side, int function) {
    return name(rowOfFunction[side][function]);
  }

  String name(int row) {
    return rows.all().get(row);
  }

  int number(String row) {
    return rows.of(row);
  }

  private List<Side> sides(RunSet runs, int side) {
    List<Side> sides = new ArrayList<>();
    for (Metric event : runs.aggregate().sampledMetrics()) {
      sides.add(new Side(runs, event, this, rowOfFunction[side]));
    }
    sides.removeIf(each -> each.whole().period() <= 0);
    if (sides.isEmpty()) {
      throw new Failure(
          ("the samples of " + runs.aggregate().title())
              + (runs.interrupts().isEmpty()
                  ? " have no weight to compare"
                  : " all fell in interrupts; --interrupts compares those too"));
    }
    return sides;
  }

  private void match(String family, List<Member> members) {
    boolean hasPlaces = false;
    boolean haveOneSymbol = true;
    Set<String> builds = new HashSet<>();
    for (Member member : members) {
      hasPlaces |= !member.functions().place(member.function()).isEmpty();
      builds.add(member.build());
      haveOneSymbol &= member.symbol().equals(members.getFirst().symbol());
    }
    boolean isStripped = family.startsWith("[");
    boolean hasMoved = isStripped && !builds.contains("") && builds.size() > 1;
    boolean isOneBuild = !builds.contains("") && builds.size() == 1;
    List<String> variants = new ArrayList<>();
    Map<String, Integer> sidesOf = new HashMap<>();
    for (Member member : members) {
      variants.add(
          hasMoved || (haveOneSymbol && !hasPlaces && !isStripped)
              ? family
              : variantOf(member, hasPlaces));
      sidesOf.merge(variants.getLast(), 1 << member.side(), (a, b) -> a | b);
    }
    boolean isVague = sidesOf.getOrDefault(family, IN_BOTH) != IN_BOTH && !isStripped;
    boolean sharesRow =
        sidesOf.containsValue(IN_OLD) && sidesOf.containsValue(IN_NEW) && (!isOneBuild || isVague);
    for (int i = 0; i < members.size(); i++) {
      String variant = variants.get(i);
      boolean isLeft = sidesOf.getOrDefault(variant, IN_BOTH) != IN_BOTH;
      Member member = members.get(i);
      boolean isAlone = sidesOf.size() == 1 && !isStripped;
      rowOfFunction[member.side()][member.function()] =
          rows.of(isAlone || (isLeft && sharesRow) ? family : variant);
    }
  }

  private static String variantOf(Member member, boolean withPlace) {
    Functions functions = member.functions();
    String place = functions.place(member.function());
    return LastingName.of(functions.signature(member.function()))
        + (withPlace && place.isEmpty() ? functions.fileSuffix(member.function()) : place);
  }

  private static boolean isStripped(String name) {
    return name.startsWith("[") && name.contains("+0x");
  }

  private static List<String> lastingNames(Functions functions) {
    List<String> all = new ArrayList<>();
    for (int function = 0; function < functions.size(); function++) {
      all.add(LastingName.of(functions.plainName(function)));
    }
    return all;
  }
}
