package dev.unspool.view.diff;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.unspool.exchange.text.Texts;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.AggregateBuilder;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Profile.Labels;
import dev.unspool.profile.StackTree;
import dev.unspool.view.diff.GrowthCheck.Growth;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The error rates of the check, on simulated runs of known work. */
class RunsTest {
  private static final int TRIALS = 200;

  /**
   * @param shares of the functions f0, f1 and so on
   * @param spreads the deviation of each from run to run; the last holds for the rest. Those with a
   *     minus vary together, as all code that misses the cache does
   * @param drift that of the machine's speed
   */
  private record Program(List<Double> shares, List<Double> spreads, double drift, int samples) {
    Program slower(int function, double factor) {
      List<Double> more = new ArrayList<>(shares);
      more.set(function, more.get(function) * factor);
      return new Program(more, spreads, drift, samples);
    }
  }

  private final Random random = new Random(7);

  private static Program program(int functions, String spreads, double drift, int samples) {
    // Four large functions, or three and many that share the last quarter.
    List<Double> shares =
        IntStream.range(0, functions).mapToObj(n -> n < 3 ? .25 : .25 / (functions - 3)).toList();
    List<Double> deviations = Arrays.stream(spreads.split(" ", -1)).map(Double::valueOf).toList();
    return new Program(shares, deviations, drift, samples);
  }

  private RunSet runs(Program program, int count) {
    AggregateBuilder made = Texts.builder();
    Labels plain = made.labels(made.metric("e", Metric.COUNT), made.anyTask(), -1);
    int main = made.push(StackTree.EMPTY, made.frame("main"));
    for (int run = 0; run < count; run++) {
      Map<String, String> label = Map.of(RunSet.LABEL, Integer.toString(run));
      Labels labels = new Labels(plain.metric(), plain.task(), -1, plain.end(), false, label);
      double speed = Math.exp(program.drift() * random.nextGaussian());
      double memory = random.nextGaussian();
      for (int n = 0; n < program.shares().size(); n++) {
        double spread = program.spreads().get(Math.min(n, program.spreads().size() - 1));
        double mean =
            program.samples()
                * program.shares().get(n)
                * speed
                * Math.exp(spread * (spread < 0 ? memory : random.nextGaussian()));
        long seen = Math.max(1, Math.round(mean + Math.sqrt(mean) * random.nextGaussian()));
        int frame = made.frame("f" + n);
        made.profile().add(labels, frame, made.push(main, frame), seen, seen);
      }
    }
    Aggregate all = made.build();
    return new RunSet(all, all.names(null, true), count);
  }

  private static GrowthCheck check(RunSet old, RunSet now, Scale scale) {
    Pairing pairing = Alignment.of(old, now, false, _ -> {});
    return new GrowthCheck(new Comparison(pairing.pairs().getFirst(), scale, 0.5), 5);
  }

  private static long count(Supplier<GrowthCheck> trial, Predicate<GrowthCheck> outcome) {
    return IntStream.range(0, TRIALS).filter(_ -> outcome.test(trial.get())).count();
  }

  private static boolean passes(GrowthCheck check) {
    return !check.hasFailed() && !check.isBlind();
  }

  /** The design allows 2%, and more than 8 in 200 would then be a chance of 2%. */
  @ParameterizedTest
  @CsvSource({
    "SHARES,   5, 5,  4, .05,        .2",
    "SHARES,   5, 5,  4, .02 .2 .02, .2",
    "SHARES,   5, 5,  4, -.1 -.1 .01, .2",
    "SHARES,   5, 5, 40, .15,        .2",
    "SHARES,   2, 2,  4, .1,         0",
    "SHARES,   1, 6,  4, .1,         0",
    "SHARES,   8, 3, 10, .1,         0",
    "ABSOLUTE, 5, 5, 10, .05,        .1",
    "ABSOLUTE, 6, 1,  4, .05,        .1"
  })
  void theSameWorkRaisesFewAlarms(
      Scale scale, int old, int now, int functions, String spreads, double drift) {
    Program program = program(functions, spreads, drift, 20_000);
    assertThat(
            count(
                () -> check(runs(program, old), runs(program, now), scale), GrowthCheck::hasFailed))
        .isLessThanOrEqualTo(8);
  }

  @Test
  void singleRunsOfSuchWorkRaiseMany() {
    Program program = program(4, ".1", 0, 20_000);
    assertThat(
            count(
                () -> check(runs(program, 1), runs(program, 1), Scale.SHARES),
                GrowthCheck::hasFailed))
        .isGreaterThan(TRIALS / 2);
  }

  /** Also beside many small functions, and beside one or two that move all shares. */
  @ParameterizedTest
  @CsvSource({"4,.03", "40,.03", "4,.01 .3 .01", "4,.01 .2 .2 .01", "4,-.12 -.12 .01"})
  void aQuarterMadeAFifthSlowerIsCaught(int functions, String spreads) {
    Program program = program(functions, spreads, .2, 10_000);
    long caught =
        count(
            () -> check(runs(program, 5), runs(program.slower(0, 1.2), 5), Scale.SHARES),
            check -> check.growths().stream().map(Growth::function).anyMatch("f0"::equals));
    assertThat(caught).isGreaterThanOrEqualTo(TRIALS * 9 / 10);
  }

  @ParameterizedTest
  @CsvSource({"1,300,0", "1,10000,0", "1,40000,0", "5,2000,.02", "5,50000,.1", "2,50000,.01"})
  void twiceTheAllowedGrowthHardlyEverPasses(int runs, int samples, String spread) {
    Program program = program(4, spread, 0, samples);
    Program slower = program.slower(0, 1.138); // its share grows by a tenth
    assertThat(
            count(
                () -> check(runs(program, runs), runs(slower, runs), Scale.SHARES),
                RunsTest::passes))
        .isLessThanOrEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"1,4,30000,0", "1,40,40000,0", "5,4,15000,.005", "5,40,15000,.005", "20,4,5000,.03"})
  void theSameWorkPassesWithEnoughData(int runs, int functions, int samples, String spread) {
    Program program = program(functions, spread, .02, samples);
    assertThat(
            count(
                () -> check(runs(program, runs), runs(program, runs), Scale.SHARES),
                RunsTest::passes))
        .isGreaterThanOrEqualTo(TRIALS * 9 / 10);
  }

  @Test
  void theSamplesThatItAsksForAreEnough() {
    Program few = program(4, "0", 0, 2000);
    int needed = advice(check(runs(few, 1), runs(few, 1), Scale.SHARES), "samples");
    assertThat(needed).isBetween(20_000, 40_000);
    Program many = program(4, "0", 0, needed);
    assertThat(count(() -> check(runs(many, 1), runs(many, 1), Scale.SHARES), RunsTest::passes))
        .isGreaterThanOrEqualTo(TRIALS * 9 / 10);
  }

  @Test
  void theRunsThatItAsksForAreMostlyEnough() {
    Program program = program(4, ".06", 0, 20_000);
    long passed =
        count(
            () -> {
              GrowthCheck first = check(runs(program, 5), runs(program, 5), Scale.SHARES);
              int needed = first.isBlind() ? advice(first, "such runs") : 5;
              return check(runs(program, needed), runs(program, needed), Scale.SHARES);
            },
            RunsTest::passes);
    assertThat(passed).isGreaterThanOrEqualTo(TRIALS * 3 / 4);
  }

  private static int advice(GrowthCheck check, String unit) {
    List<String> lines = new CheckText(check, new DiffText(check.comparison(), false)).blindSpots();
    Matcher number = Pattern.compile("about ([\\d,]+) " + unit).matcher(lines.getLast());
    assertThat(number.find()).as(lines.getLast()).isTrue();
    return Integer.parseInt(number.group(1).replace(",", ""));
  }

  @ParameterizedTest
  @CsvSource({".05,1,12.706", ".05,2,4.303", ".01,5,4.032", ".001,8,5.041", ".05,1000,1.962"})
  void studentsValuesAreThoseOfTheTables(double chance, int freedom, double value) {
    assertThat(StudentT.critical(chance, freedom)).isCloseTo(value, within(1e-3));
  }
}
