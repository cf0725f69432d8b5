package dev.unspool.stat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.record.capture.Target;
import dev.unspool.record.event.Counting;
import dev.unspool.record.event.MadeMachine;
import dev.unspool.record.event.PlannedEvent;
import dev.unspool.stat.StatSettings.Flag;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Counts of hardware that is made up. Where perf has a layout for them, the text is what perf 6.1
 * printed when a library in its place gave it the same readings.
 */
class StatLayoutTest {
  private static final long SECOND = 1_000_000_000;
  private static final String EVENTS =
      "task-clock,cycles,instructions,stalled-cycles-frontend,cache-references,cache-misses,"
          + "branches,branch-misses,LLC-loads,LLC-load-misses";
  private static final double[] VALUES = {1e9, 3e9, 4.5e9, 6e8, 2e7, 5e6, 9e8, 9e6, 102e6, 6e6};

  private static MadeMachine made;

  @BeforeAll
  static void describeMachines(@TempDir Path root) {
    made = new MadeMachine(root);
  }

  private static List<CountRow> rows(
      String machine, String events, Set<Flag> flags, IntFunction<Count> counts) {
    List<Counter> counters = new ArrayList<>();
    for (PlannedEvent event : made.planCounts(machine, events)) {
      Counter counter = new Counter(event, "");
      counter.add(List.of(), 1, "");
      counter.note("", counts.apply(counters.size()));
      counters.add(counter);
    }
    StatSettings settings =
        new StatSettings(
            new Counting(List.of(), ""),
            new Target.Command(),
            true,
            List.of(),
            Aggregation.GLOBAL,
            new StatSettings.Repetition(1, null, null),
            new StatSettings.Intervals(0, 0),
            flags);
    return new RowMaker(settings, new Timing(SECOND, null), true).rowsOf(counters);
  }

  private static String print(StatLayout layout, List<CountRow> rows) {
    Runs runs = new Runs();
    runs.add(rows, new Timing(2 * SECOND, null));
    return layout.results(runs, "'it'");
  }

  private static String csv(List<CountRow> rows) {
    return print(new CsvLayout(Aggregation.GLOBAL, ",", false), rows);
  }

  /** All but the clock had a counter for half of the time. */
  private static List<CountRow> multiplexed(Set<Flag> flags) {
    return rows(
        "plain", EVENTS, flags, i -> new Count(VALUES[i], SECOND, i == 0 ? SECOND : SECOND / 2));
  }

  @Test
  void multiplexedCountsAreScaledAndHaveTheirFigures() {
    StatLayout table = new TableLayout(Aggregation.GLOBAL, Numerals.PLAIN, TableLayout.Extra.NONE);
    assertThat(print(table, multiplexed(Set.of())))
        .isEqualTo(
            """

             Performance counter stats for 'it':

                       1000.00 msec task-clock                       #    0.500 CPUs utilized         \s
                    6000000000      cycles                           #    6.000 GHz                      (50.00%)
                    9000000000      instructions                     #    1.50  insn per cycle        \s
                                                              #    0.13  stalled cycles per insn  (50.00%)
                    1200000000      stalled-cycles-frontend          #   20.00% frontend cycles idle     (50.00%)
                      40000000      cache-references                 #   40.000 M/sec                    (50.00%)
                      10000000      cache-misses                     #   25.000 % of all cache refs      (50.00%)
                    1800000000      branches                         #    1.800 G/sec                    (50.00%)
                      18000000      branch-misses                    #    1.00% of all branches          (50.00%)
                     204000000      LLC-loads                        #  204.000 M/sec                    (50.00%)
                      12000000      LLC-load-misses                  #    5.88% of all LL-cache accesses  (50.00%)

                   2.000000000 seconds time elapsed

            """);
    assertThat(csv(multiplexed(Set.of(Flag.UNSCALED))))
        .contains(
            """
            4500000000,,instructions,500000000,50.00,1.50,insn per cycle
            ,,,,0.13,stalled cycles per insn
            """,
            "5000000,,cache-misses,500000000,50.00,25.000,of all cache refs\n");
    assertThat(print(new JsonLayout(Aggregation.GLOBAL), multiplexed(Set.of())))
        .contains(
            """
            "pcnt-running" : 50.00, "metric-value" : 1.500000, "metric-unit" : "insn per cycle"}
            {"metric-value" : 0.133333, "metric-unit" : "stalled cycles per insn"}
            """);
  }

  @Test
  void aRatioNeedsBothEventsAtTheSameLevel() {
    assertThat(
            csv(
                rows(
                    "plain",
                    "cycles:u,instructions:k,instructions:u",
                    Set.of(),
                    i -> new Count(1 + i, 9, 9))))
        .isEqualTo(
            "1,,cycles:u,9,100.00,,\n2,,instructions:k,9,100.00,,\n3,,instructions:u,9,100.00,3.00,insn per cycle\n");
  }

  @Test
  void timeOnTheOtherKindOfCoreIsNoMultiplexing() {
    IntFunction<Count> counts = i -> new Count(i == 0 ? 100 : 900, 1000, i == 0 ? 100 : 400);
    assertThat(csv(rows("hybrid", "cycles", Set.of(), counts)))
        .isEqualTo("200,,cpu_atom/cycles/,100,10.00,,\n1800,,cpu_core/cycles/,400,40.00,,\n");
    assertThat(csv(rows("hybrid", "cycles", Set.of(Flag.HYBRID_MERGED), counts)))
        .isEqualTo("2000,,cycles,500,50.00,,\n");
  }

  @Test
  void theUnitsOfAnUncoreAreAddedUpInTheirOwnUnit() {
    assertThat(csv(rows("plain", "imc/reads/", Set.of(), _ -> new Count(1 << 14, 9, 9))))
        .isEqualTo("2.00,MiB,imc/reads/,18,100.00,,\n");
    assertThat(csv(rows("plain", "imc/reads/", Set.of(Flag.UNMERGED), _ -> Count.NONE)))
        .startsWith("<not counted>,MiB,uncore_imc_0/reads/,0,100.00,,\n");
  }

  @Test
  void runsGiveTheirMeanAndItsStandardError() {
    Runs runs = new Runs();
    for (int value : new int[] {1_200_000, 1_000_000, 1_400_000}) {
      runs.add(
          rows("plain", "cs", Set.of(), _ -> new Count(value, 9, 9)),
          new Timing(1000L * value, null));
    }
    StatLayout table =
        new TableLayout(Aggregation.GLOBAL, new Numerals(",", "."), TableLayout.Extra.RUN_TABLE);
    assertThat(table.results(runs, "'it'").replaceAll(" +", " "))
        .contains(
            "(3 runs)",
            " 1.200.000 cs ( +- 9,62% )",
            " 1,000 (-0,200) ####",
            " 1,200 +- 0,115 seconds time elapsed ( +- 9,62% )");
  }
}
