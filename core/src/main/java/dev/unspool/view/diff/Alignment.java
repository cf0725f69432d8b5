package dev.unspool.view.diff;

import dev.unspool.profile.StackTruncation;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Takes out of two sides the differences that are none of the program's, and pairs them. */
public final class Alignment {
  private static final int MAX_NAMED = 3;

  private Alignment() {}

  /** {@code tell} hears what the user should know of that. */
  public static Pairing of(
      RunSet before, RunSet after, boolean keepsInterrupts, Consumer<String> tell) {
    Sides<RunSet> runs = new Sides<>(before, after);
    boolean haveCallers = StackTruncation.hasCallers(before.profile());
    if (haveCallers != StackTruncation.hasCallers(after.profile())) {
      tell.accept("only one side has call chains, so callers are left out of both");
      haveCallers = false;
    }
    if (!haveCallers) {
      runs = runs.map(side -> side.with(StackTruncation.toLeaves(side.profile())));
    }
    if (!keepsInterrupts) {
      runs = runs.map(Interrupts::leftOut);
    }
    Matching matching = new Matching(before.names(), after.names());
    Inlining inlining = new Inlining(runs, matching);
    Sides<RunSet> outlined = inlining.outlined();
    if (!outlined.equals(runs)) {
      runs = outlined;
      matching = new Matching(before.names(), after.names()); // there are new frames
      inlining = new Inlining(runs, matching);
    }
    if (haveCallers) {
      Set<String> callers = new TreeSet<>();
      runs = inlining.absorbed(matching, callers);
      if (!callers.isEmpty()) {
        List<String> named = callers.stream().limit(MAX_NAMED).map(ShortNames::of).toList();
        tell.accept(
            ("one build seems to inline calls in " + String.join(", ", named))
                + (callers.size() > MAX_NAMED ? " and others" : "")
                + ", so those count as their caller's\nself on both sides. Build with -g to keep them apart.");
      }
    }
    Pairing pairing = matching.pair(runs);
    pairing.remarks().forEach(tell);
    return pairing;
  }
}
