package dev.unspool.record.step;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RateLimiterTest {
  private static final long TICK = 2_000_000;
  private static final int TICKS = 100_000;

  /** The program alternates, every ten ticks, between code that is cheap and dear to follow. */
  @ParameterizedTest
  @CsvSource({"0.1, 400000", "0.1, 3000000", "0.01, 100000"})
  void theBudgetIsKeptAndDearCodeIsSampledAsOften(double share, long cheap) {
    RateLimiter limiter = new RateLimiter(share, 500_000, new Random(1));
    long held = 0;
    long represented = 0;
    long[] samples = new long[2];
    for (int tick = 0; tick < TICKS; tick++) {
      limiter.ran(TICK);
      if (limiter.due() > 0) {
        int phase = tick / 10 % 2;
        long cost = phase == 0 ? cheap : 5 * cheap;
        represented += limiter.due();
        limiter.pay();
        limiter.settle(cost, 0);
        held += cost;
        samples[phase]++;
      }
    }
    assertThat((double) held / TICK / TICKS).isCloseTo(share, withinPercentage(5));
    assertThat(represented).isCloseTo(TICK * TICKS, withinPercentage(1));
    assertThat(samples[1]).isCloseTo(samples[0], withinPercentage(15));
  }

  @Test
  void samplesAreKeptInProportionToTheDensityOfTheirBranches() {
    Subsampling subsampling = new Subsampling();
    double dense = 0;
    double sparse = 0;
    for (int i = 0; i < 1000; i++) {
      dense += subsampling.chanceOf(0.12) + subsampling.chanceOf(0.12);
      sparse += subsampling.chanceOf(0.06) + subsampling.chanceOf(0.06);
    }
    assertThat(dense / sparse).isCloseTo(2, withinPercentage(10));
    assertThat(subsampling.chanceOf(0)).isPositive();
  }

  @Test
  void queueingThatAThreadWouldHaveDoneAnywayIsNotCharged() {
    Contention contention = new Contention();
    contention.observe(1, new Contention.Times(5, 5), new Contention.Times(10, 900));
    assertThat(contention.missed(1000)).isEqualTo(1000);
    contention.observe(1, new Contention.Times(110, 1200), new Contention.Times(120, 9000));
    assertThat(contention.missed(1000)).isEqualTo(250);
  }
}
