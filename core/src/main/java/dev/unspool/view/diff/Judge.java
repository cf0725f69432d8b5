package dev.unspool.view.diff;

import dev.unspool.elf.Binary;
import dev.unspool.profile.Weight;
import java.util.Collection;

/**
 * Decides which changes are real: those beyond sampling {@link Noise} and, where a side has several
 * runs, beyond their {@link Spread} too.
 *
 * <p>A few runs cannot bear a threshold that rises with the number of functions, as that for
 * sampling does. So the chance of a false alarm from the spread is divided among the functions by
 * their size (a weighted Bonferroni correction): one with a quarter of the time gets a quarter of
 * it, however many small ones there are.
 */
final class Judge {
  // The chances that the spread of the same work gives any star, in either direction.
  private static final double FALSE_SELF = 0.01;
  private static final double FALSE_STEADIED_SELF = 0.02;
  private static final double FALSE_TOTAL = 0.01;

  /** A total with so much self in it is hardly a test of its own. */
  private static final double MOSTLY_SELF = 0.95;

  private static final double LEAST_CHANCE = 1e-6;

  private final Side before;
  private final Side after;
  private final Scale scale;
  private final double threshold;
  private final Steadying steadying;
  private final double sizeOfTotals;

  Judge(Pairing.Pair pair, Scale scale, Collection<String> functions) {
    before = pair.before();
    after = pair.after();
    this.scale = scale;
    steadying = new Steadying(before, after, functions);
    int tests = 0;
    double size = 0;
    for (String function : functions) {
      // A cost that is zero in both, or the same as another of its function, is no further test.
      long self = before.self(function).samples() + after.self(function).samples();
      long total = before.total(function).samples() + after.total(function).samples();
      tests += self > 0 && self < total ? 2 : 1;
      size += isMostlySelf(function) ? 0 : sizeOfTotal(function);
    }
    threshold = Noise.threshold(tests);
    sizeOfTotals = Math.max(1, size);
  }

  double threshold() {
    return threshold;
  }

  Estimate self(String function) {
    Sides<Weight> sums = regrained(function, before.self(function), after.self(function));
    Spread spread = spread(scale, sums, before.selves(function), after.selves(function));
    double share = share(sums);
    Estimate plain = estimate(scale, sums, spread, FALSE_SELF * share, function);
    Change change = plain.change();
    boolean isSteadied =
        !change.isReal()
            && scale == Scale.SHARES
            && change.score() > threshold
            && steadying.confirms(function, spread, FALSE_STEADIED_SELF * share);
    return isSteadied
        ? new Estimate(
            new Change(change.before(), change.after(), change.score(), true),
            spread,
            threshold,
            plain.chance())
        : plain;
  }

  Estimate total(String function) {
    Sides<Weight> sums = regrained(function, before.total(function), after.total(function));
    if (sums.before().period() == before.self(function).period()
        && sums.after().period() == after.self(function).period()) {
      return self(function);
    }
    double chance =
        isMostlySelf(function)
            ? FALSE_SELF * share(sums)
            : FALSE_TOTAL * sizeOfTotal(function) / sizeOfTotals;
    Spread spread = spread(scale, sums, before.totals(function), after.totals(function));
    return estimate(scale, sums, spread, chance, function);
  }

  /** Always in the event's unit. */
  Estimate whole() {
    Sides<Weight> sums = new Sides<>(before.whole(), after.whole());
    Spread spread = spread(Scale.ABSOLUTE, sums, before.wholes(), after.wholes());
    return estimate(Scale.ABSOLUTE, sums, spread, FALSE_TOTAL, "");
  }

  /** Of a function that has no samples at all. */
  Estimate absent() {
    Sides<Weight> sums = new Sides<>(new Weight(), new Weight());
    Spread spread =
        spread(scale, sums, new double[before.runCount()], new double[after.runCount()]);
    return estimate(scale, sums, spread, FALSE_SELF, "");
  }

  private Estimate estimate(
      Scale in, Sides<Weight> sums, Spread spread, double chance, String function) {
    double old = before.amount(sums.before(), in);
    double now = after.amount(sums.after(), in);
    double score =
        new Noise(in, before.whole(), before.runCount(), after.whole(), after.runCount())
            .score(sums.before(), sums.after());
    if (in == Scale.SHARES && !function.equals(Binary.NOT_SAMPLED)) {
      score = Math.min(score, scoreAmongSampled(sums, now - old));
    }
    double bounded = Math.max(LEAST_CHANCE, chance);
    boolean isReal = score > threshold && (spread.freedom() == 0 || spread.isBeyond(bounded));
    return new Estimate(new Change(old, now, score, isReal), spread, threshold, bounded);
  }

  /** The time that was not sampled comes and goes with the machine's load, and moves all shares. */
  private double scoreAmongSampled(Sides<Weight> sums, double difference) {
    double old = (double) sums.before().period() / (double) before.sampled().period();
    double now = (double) sums.after().period() / (double) after.sampled().period();
    if (old > 1 || now > 1) { // a thread of folded stacks, which includes that time
      return Double.POSITIVE_INFINITY;
    }
    return (now - old) * difference <= 0
        ? 0
        : new Noise(Scale.SHARES, before.sampled(), after.sampled())
            .score(sums.before(), sums.after());
  }

  /** That time is measured and not sampled, so its lumps do not count where its spread is known. */
  private Sides<Weight> regrained(String function, Weight old, Weight now) {
    return function.equals(Binary.NOT_SAMPLED) && before.runCount() + after.runCount() > 2
        ? new Sides<>(inGrainsOf(before, old), inGrainsOf(after, now))
        : new Sides<>(old, now);
  }

  private static Weight inGrainsOf(Side side, Weight lumps) {
    Weight even = new Weight();
    even.add(lumps.samples(), lumps.period(), (double) lumps.period() * Noise.grain(side.whole()));
    return even;
  }

  private Spread spread(Scale in, Sides<Weight> sums, double[] old, double[] now) {
    return new Spread(
        new Measurements(in, old, before.wholes(), before.grain(sums.before())),
        new Measurements(in, now, after.wholes(), after.grain(sums.after())));
  }

  private double share(Sides<Weight> sums) {
    return (before.percent(sums.before()) + after.percent(sums.after())) / 200;
  }

  private boolean isMostlySelf(String function) {
    return share(new Sides<>(before.self(function), after.self(function)))
        >= MOSTLY_SELF * share(new Sides<>(before.total(function), after.total(function)));
  }

  /** The share of a root such as {@code main} cannot change, so it needs no part of the chance. */
  private double sizeOfTotal(String function) {
    double share = share(new Sides<>(before.total(function), after.total(function)));
    return scale == Scale.SHARES ? share * (1 - share) : share;
  }
}
