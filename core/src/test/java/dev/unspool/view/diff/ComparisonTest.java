package dev.unspool.view.diff;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.unspool.exchange.text.Texts;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.AggregateBuilder;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Profile.Labels;
import dev.unspool.profile.StackTree;
import dev.unspool.view.diff.Comparison.Row;
import dev.unspool.view.diff.Comparison.Trend;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The test for noise, on simulated samplings of known work. */
class ComparisonTest {
  private static final int ROUNDS = 300;

  /** Twenty functions, of which the nth costs 1/n. */
  private static final double[] WORK =
      IntStream.rangeClosed(1, 20).mapToDouble(n -> 1.0 / n).toArray();

  private final Random random = new Random(11);

  private static Comparison compare(AggregateBuilder older, AggregateBuilder newer, Scale scale) {
    Aggregate before = older.build();
    Aggregate after = newer.build();
    Matching matching = new Matching(before.names(null, true), after.names(null, true));
    return new Comparison(
        new Pairing.Pair(matching.before(before).getFirst(), matching.after(after).getFirst()),
        scale,
        0.5);
  }

  private static Comparison compare(String before, String after, Scale scale) {
    return compare(Texts.read(before), Texts.read(after), scale);
  }

  /** {@code rate} is the samples that a cost of 1 gets on average. */
  private AggregateBuilder sampled(double[] work, double rate, LongSupplier period) {
    AggregateBuilder made = Texts.builder();
    Labels labels = made.labels(made.metric("e", Metric.COUNT), made.anyTask(), -1);
    int main = made.push(StackTree.EMPTY, made.frame("main"));
    for (int n = 0; n < work.length; n++) {
      int stack = made.push(main, made.frame("f" + n));
      for (double at = 0; (at += random.nextExponential()) < work[n] * rate; ) {
        made.addTimed(labels, stack, period.getAsLong(), 0);
      }
    }
    return made;
  }

  private static boolean raisesAlarm(Comparison comparison) {
    return comparison.rows().stream().anyMatch(row -> row.trend() != Trend.NOISE);
  }

  /** 1% of the rounds may; seven or more would be a chance of 3% even at that limit. */
  @ParameterizedTest
  @CsvSource({
    "SHARES,10,10,0",
    "SHARES,300,300,0",
    "SHARES,10,1000,0",
    "SHARES,200,200,2",
    "ABSOLUTE,10,10,0",
    "ABSOLUTE,30,600,0",
    "ABSOLUTE,200,200,2"
  })
  void theSameWorkRaisesNoAlarm(Scale scale, int oldRate, int newRate, double spread) {
    int alarms = 0;
    for (int round = 0; round < ROUNDS; round++) {
      // With a spread, the periods are as uneven as the lengths of waits.
      AggregateBuilder before =
          sampled(
              WORK,
              oldRate,
              () -> (long) (6e6 / oldRate * Math.exp(spread * random.nextGaussian())));
      AggregateBuilder after =
          sampled(
              WORK,
              newRate,
              () -> (long) (6e6 / newRate * Math.exp(spread * random.nextGaussian())));
      alarms += raisesAlarm(compare(before, after, scale)) ? 1 : 0;
    }
    assertThat(alarms).isLessThan(7);
  }

  @ParameterizedTest
  @EnumSource
  void aFunctionMadeTenPercentSlowerComesFirst(Scale scale) {
    for (int slowed = 0; slowed < 3; slowed++) {
      double[] slower = Arrays.copyOf(WORK, WORK.length);
      slower[slowed] *= 1.1;
      Comparison comparison =
          compare(sampled(WORK, 40_000, () -> 9), sampled(slower, 40_000, () -> 9), scale);
      assertThat(comparison.rows().getFirst().function()).isEqualTo("f" + slowed);
      assertThat(new GrowthCheck(comparison, 3).growths())
          .map(GrowthCheck.Growth::function)
          .contains("f" + slowed)
          .isSubsetOf("f" + slowed, "main");
      assertThat(new GrowthCheck(comparison, 15).growths()).isEmpty();
    }
  }

  @Test
  void theCallerToBlameComesBeforeItsOwnCallers() {
    String stacks = "main;serve;a;spin 10000\nmain;serve;b;spin %d\nmain;idle;spin 10000\n";
    for (Scale scale : Scale.values()) {
      List<String> order =
          compare(stacks.formatted(10_000), stacks.formatted(12_000), scale).rows().stream()
              .map(Row::function)
              .toList();
      assertThat(order).containsSubsequence("b", "serve", "main");
    }
  }

  @Test
  void theScoreIsThatOfTheGTest() {
    // 2 * sum of O ln(O/E) for the table 30 70 / 50 50, and for the Poisson counts 30 and 50.
    Change share = compare("a 30\nb 70\n", "a 50\nb 50\n", Scale.SHARES).rows().getFirst().self();
    Change cost = compare("a 30\nb 70\n", "a 50\nb 50\n", Scale.ABSOLUTE).rows().getFirst().self();
    assertThat(share.score() * share.score()).isCloseTo(8.4024, within(1e-3));
    assertThat(cost.score() * cost.score()).isCloseTo(5.0535, within(1e-3));
    assertThat(Noise.threshold(10)).isBetween(3.29, 3.33); // 3.29 is the exact quantile
  }

  @Test
  void recursionCountsOnceAndWhatVanishedIsShown() {
    List<Row> rows = compare("m;f;f;g;f 500\nm;old 500\n", "m;f 1000\n", Scale.SHARES).rows();
    assertThat(rows).map(Row::function).containsExactly("f", "old", "g", "m");
    assertThat(List.of(rows.getFirst().total().before(), rows.get(1).self().after()))
        .containsExactly(50.0, 0.0);
  }

  @Test
  void aNameThatSeveralBinariesHaveIsShownWithTheOneWhereItCosts() {
    String stacks = "memcpy_[j] 1\nmemcpy_[k] 900\nmemcpy 1\n";
    assertThat(compare(stacks, stacks, Scale.SHARES).rows())
        .map(Row::binary)
        .containsExactly("[kernel.kallsyms]");
  }

  @Test
  void growthThatIsASliverOfTheWholeFailsNoCheck() {
    Comparison comparison = compare("a 995000\nb 5000\n", "a 992000\nb 8000\n", Scale.SHARES);
    assertThat(comparison.rows().getFirst().trend()).isEqualTo(Trend.GREW);
    assertThat(new GrowthCheck(comparison, 5).growths()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "parse.isra.0.cold,parse",
    "parse.part.3.constprop.12,parse",
    "parse.llvm.84213,parse",
    "parse.__uniq.1234.llvm.9,parse",
    "main.part,main.part",
    "main.run.func1.2,main.run.func1.2",
    "memcpy@@GLIBC_2.14,memcpy",
    "memcpy@plt,memcpy@plt",
    "core::fmt::write::h0123456789abcdef,core::fmt::write",
    "App$$Lambda$14/0x00007f1c.run,App$$Lambda.run",
    "JS:*fib a.js:1,JS:fib a.js:1",
    "[libz.so.1],[libz.so.1]"
  })
  void namesOutlastARebuild(String name, String lasting) {
    assertThat(LastingName.of(name)).isEqualTo(lasting);
  }
}
