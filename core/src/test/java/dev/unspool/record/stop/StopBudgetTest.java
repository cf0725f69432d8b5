package dev.unspool.record.stop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StopBudgetTest {
  private static final double SHARE = 0.05;

  /**
   * Gives the cost of the last look and its stops, as a share of what the threads ran meanwhile.
   */
  private static double simulate(StopBudget budget, int cpus, long stopNanos, long lookNanos) {
    long interval = 0;
    for (int look = 0; look < 1000; look++) {
      interval = budget.meanInterval();
      budget.looked(lookNanos, interval, cpus * interval);
      for (int cpu = 0; cpu < cpus; cpu++) {
        budget.stopped(stopNanos, true);
      }
    }
    return (double) (lookNanos + cpus * stopNanos) / (double) (cpus * interval);
  }

  @ParameterizedTest
  @CsvSource({"1, 80000, 10000", "2, 80000, 5000000", "64, 900000, 300000"})
  void theProgramIsSlowedByTheShare(int cpus, long stopNanos, long lookNanos) {
    assertThat(simulate(new StopBudget(SHARE, 1), cpus, stopNanos, lookNanos))
        .isCloseTo(SHARE, withinPercentage(3));
  }

  @Test
  void cheapStopsComeNoFasterThanTheRateThatWasAskedFor() {
    StopBudget budget = new StopBudget(SHARE, 1_000_000);
    assertThat(simulate(budget, 1, 9_000, 1_000)).isEqualTo(0.01);
  }

  @Test
  void looksThatComeLateAreMadeUpFor() {
    StopBudget budget = new StopBudget(SHARE, 10_000_000);
    SplittableRandom random = new SplittableRandom(1);
    long total = 0;
    for (int look = 0; look < 1000; look++) {
      long passed = budget.nextPause(random) + 4_000_000;
      budget.looked(1000, passed, passed);
      total += passed;
    }
    assertThat(total / 1000).isCloseTo(10_000_000L, withinPercentage(3));
  }

  @Test
  void oneSlowStopDoesNotSilenceTheSampler() {
    StopBudget budget = new StopBudget(SHARE, 1);
    var _ = simulate(budget, 1, 80_000, 10_000);
    long usual = budget.meanInterval();
    budget.stopped(1_000_000_000, true);
    assertThat(budget.meanInterval()).isLessThan(usual * 3 / 2);
  }
}
