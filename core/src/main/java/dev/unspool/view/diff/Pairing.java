package dev.unspool.view.diff;

import dev.unspool.base.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/** Which event of the old profile is compared with which of the new. */
public final class Pairing {
  public record Pair(Side before, Side after) {}

  private final List<Pair> pairs = new ArrayList<>();
  private final List<Side> oldLeft;
  private final List<Side> newLeft;

  /** By name, then by name without modifiers. Two lone events are a pair whatever their names. */
  public Pairing(List<Side> before, List<Side> after) {
    oldLeft = new ArrayList<>(before);
    newLeft = new ArrayList<>(after);
    match(name -> name);
    match(Pairing::withoutModifiers);
    if (before.size() == 1 && after.size() == 1) {
      match(_ -> "");
    }
    if (pairs.isEmpty()) {
      throw new Failure("no event is in both: " + listed(before) + ", and " + listed(after));
    }
  }

  public List<Pair> pairs() {
    return pairs;
  }

  /** For the user: what was left out, and what is compared although it is unlike. */
  public List<String> remarks() {
    List<String> remarks = new ArrayList<>();
    for (List<Side> left : List.of(oldLeft, newLeft)) {
      if (!left.isEmpty()) {
        remarks.add("not compared, since only " + listed(left));
      }
    }
    Pair first = pairs.getFirst();
    String before = first.before().metric().name();
    String after = first.after().metric().name();
    if (!withoutModifiers(before).equals(withoutModifiers(after))) {
      remarks.add("the events differ: " + before + " is compared with " + after);
    }
    if (first.before().knowsBinaries() != first.after().knowsBinaries()) {
      remarks.add(
          "only one side names binaries. If the other is folded stacks, its threads and inlined\n"
              + "functions count as plain functions; to compare like with like, fold both.");
    }
    return remarks;
  }

  private void match(UnaryOperator<String> key) {
    for (int old = 0; old < oldLeft.size(); old++) {
      String wanted = key.apply(oldLeft.get(old).metric().name());
      for (int i = 0; i < newLeft.size(); i++) {
        if (key.apply(newLeft.get(i).metric().name()).equals(wanted)) {
          pairs.add(new Pair(oldLeft.remove(old--), newLeft.remove(i)));
          break;
        }
      }
    }
  }

  /** Of {@code cycles:pp} and {@code cpu-clock/freq=99/u}; not of {@code sched:sched_switch}. */
  static String withoutModifiers(String name) {
    int slash = name.indexOf('/');
    if (slash > 0 && name.indexOf('=', slash) > 0 && !name.contains("event=")) {
      int comma = name.indexOf(',', slash);
      return name.substring(0, comma > 0 && comma < name.indexOf('=', slash) ? comma : slash);
    }
    int colon = name.lastIndexOf(':');
    boolean hasModifiers =
        colon > 0 && name.substring(colon + 1).chars().allMatch(c -> "ukhpPGHSDIW".indexOf(c) >= 0);
    return hasModifiers ? name.substring(0, colon) : name;
  }

  private static String listed(List<Side> sides) {
    StringJoiner names = new StringJoiner(", ", sides.getFirst().title() + " has ", "");
    for (Side side : sides) {
      names.add(side.metric().name());
    }
    return names.toString();
  }
}
