package dev.unspool.view.diff;

import dev.unspool.profile.Functions;
import dev.unspool.profile.Reframing;
import dev.unspool.profile.Weight;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Makes one side look as if its compiler had inlined what the other's did. Self belongs to the
 * physical function, so it would otherwise move between callee and caller with no change in cost.
 */
final class Inlining {
  /** In standard deviations. A smaller gap between a caller's selves needs no explanation. */
  private static final double CLEAR_GAP = 3;

  /** How the functions of one side occur, by their rows. */
  private static final class Occurrences {
    final Set<String> physical = new HashSet<>();
    final Set<String> inlined = new HashSet<>();
    final Map<String, String> builds = new HashMap<>();
    final Set<String> describedBuilds = new HashSet<>();
    final String[] rows;

    Occurrences(RunSet runs, Matching matching, int side) {
      Functions functions = runs.names().functions();
      rows = new String[functions.size()];
      for (int function = 0; function < rows.length; function++) {
        rows[function] = matching.rowOf(side, function);
        builds.put(rows[function], functions.build(function));
      }
      for (int frame = 0; frame < runs.profile().frames().size(); frame++) {
        int[] levels = functions.of(frame);
        physical.add(rows[levels[0]]);
        for (int depth = 1; depth < levels.length; depth++) {
          inlined.add(rows[levels[depth]]);
          describedBuilds.add(functions.build(levels[depth]));
        }
      }
    }

    String build(String row) {
      return builds.getOrDefault(row, "");
    }
  }

  private final Sides<RunSet> runs;
  private final Sides<Occurrences> found;

  Inlining(Sides<RunSet> runs, Matching matching) {
    this.runs = runs;
    found =
        new Sides<>(
            new Occurrences(runs.before(), matching, 0),
            new Occurrences(runs.after(), matching, 1));
  }

  /**
   * Where debug information shows that one side inlines a function which the other calls, that
   * function gets a frame of its own on both.
   */
  Sides<RunSet> outlined() {
    Occurrences old = found.before();
    Occurrences now = found.after();
    Set<String> changed = new HashSet<>();
    for (String row : old.builds.keySet()) {
      boolean isOneBuild = !old.build(row).isEmpty() && old.build(row).equals(now.build(row));
      if (!isOneBuild
          && ((old.physical.contains(row) && now.inlined.contains(row))
              || (old.inlined.contains(row) && now.physical.contains(row)))) {
        changed.add(row);
      }
    }
    return changed.isEmpty()
        ? runs
        : new Sides<>(outlined(runs.before(), old, changed), outlined(runs.after(), now, changed));
  }

  private static RunSet outlined(RunSet side, Occurrences found, Set<String> rows) {
    return side.with(
        Reframing.outlined(
            side.profile(), side.names(), function -> rows.contains(found.rows[function])));
  }

  /**
   * Without debug information an inlined function leaves no trace, but its cost turns up in its
   * caller's self. So a function that only one side has is counted in its caller, if that explains
   * why the caller's self is greater on the other side. {@code callers} receives those callers.
   */
  Sides<RunSet> absorbed(Matching matching, Set<String> callers) {
    Sides<RunSet> most = absorbed(found.before().physical, found.after().physical);
    if (most.equals(runs)) {
      return runs;
    }
    Pairing.Pair plain = matching.pair(runs).pairs().getFirst();
    Pairing.Pair trial = matching.pair(most).pairs().getFirst();
    Set<String> old = explained(plain.before(), trial.before(), plain.after());
    Set<String> now = explained(plain.after(), trial.after(), plain.before());
    callers.addAll(old);
    callers.addAll(now);
    return absorbed(old, now);
  }

  private Sides<RunSet> absorbed(Set<String> oldCallers, Set<String> newCallers) {
    return new Sides<>(
        absorbed(runs.before(), found.before(), found.after(), oldCallers),
        absorbed(runs.after(), found.after(), found.before(), newCallers));
  }

  private static RunSet absorbed(
      RunSet side, Occurrences here, Occurrences there, Set<String> callers) {
    Set<String> hosts = new HashSet<>();
    for (String caller : callers) {
      String build = there.build(caller);
      if (!build.isEmpty()
          && !build.equals(here.build(caller))
          && !there.describedBuilds.contains(build)) {
        hosts.add(caller);
      }
    }
    Functions functions = side.names().functions();
    Reframing.Calls calls =
        (caller, callee) ->
            hosts.contains(here.rows[caller])
                && !there.builds.containsKey(here.rows[callee])
                && functions.binary(caller).equals(functions.binary(callee));
    return hosts.isEmpty()
        ? side
        : side.with(Reframing.absorbed(side.profile(), side.names(), calls));
  }

  /**
   * The callers that have gained on the other side at least half of what they would absorb. That
   * must hold for time as well as for shares, since any new work lowers the other shares.
   */
  private static Set<String> explained(Side plain, Side trial, Side other) {
    Noise noise = new Noise(Scale.SHARES, plain.whole(), other.whole());
    Set<String> callers = new HashSet<>();
    for (String row : plain.rows()) {
      Weight alone = plain.self(row);
      Weight joined = trial.self(row);
      Weight there = other.self(row);
      boolean fits = joined.period() > alone.period() && noise.score(alone, there) > CLEAR_GAP;
      for (Scale scale : Scale.values()) {
        fits &=
            2 * other.amount(there, scale)
                > plain.amount(alone, scale) + plain.amount(joined, scale);
      }
      if (fits) {
        callers.add(row);
      }
    }
    return callers;
  }
}
