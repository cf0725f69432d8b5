package dev.unspool.record.event;

import dev.unspool.perfdata.Attr.Field;
import java.math.BigInteger;

/**
 * AMD's branch sampler (BRS), which Zen 3 has in the place of LBR. It records branches for one
 * event alone, the taken branches, and only with a fixed period.
 */
public final class BranchSampler {
  /** The kernel lists this alias where the processor has BRS. */
  public static final String EVENT = "branch-brs";

  /** What a busy core takes in a second, roughly. */
  private static final long BRANCHES_PER_SECOND = 500_000_000;

  private static final long USUAL_FREQUENCY = 1000;

  /** The kernel takes the depth of the records off each period, and throttles long before that. */
  private static final long SHORTEST_PERIOD = 5000;

  private BranchSampler() {}

  public static boolean isPresent(EventSources sources) {
    for (Pmu pmu : sources.pmus("cpu")) {
      if (pmu.alias(EVENT) != null) {
        return true;
      }
    }
    return false;
  }

  /** Whether an event is its own, in whatever spelling. */
  static boolean counts(EventSpec spec, EventSources sources) {
    if (!isPresent(sources)) {
      return false;
    }
    EventSpec own = new EventParser(sources).parse(EVENT).getFirst();
    return spec.attr.get(Field.TYPE) == own.attr.get(Field.TYPE)
        && spec.attr.get(Field.CONFIG) == own.attr.get(Field.CONFIG);
  }

  /** A prime, so that samples do not keep step with a loop. {@code frequency} may be 0. */
  static long periodFor(long frequency) {
    long period = BRANCHES_PER_SECOND / (frequency == 0 ? USUAL_FREQUENCY : frequency);
    return BigInteger.valueOf(Math.max(period, SHORTEST_PERIOD)).nextProbablePrime().longValue();
  }
}
