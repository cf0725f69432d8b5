package dev.unspool.fdo.count;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class EventSelectionTest {
  private static EventCounts event(String name, boolean hasBranches, long ranges) {
    EventCounts counts = new EventCounts(name, EventRole.of(name, false), hasBranches);
    counts.counted.add(ranges, ranges);
    counts.inputs.add("perf.data");
    return counts;
  }

  private static List<String> chosen(EventCounts... events) {
    return new EventSelection(List.of(events)).chosen.stream().map(event -> event.event).toList();
  }

  @Test
  void fewShortBranchStacksGiveWayToManyPlainSamples() {
    EventCounts plain = event("instructions", false, 4010);
    assertThat(new EventSelection(List.of(event("cycles", true, 133), plain)).remarks)
        .containsExactly(
            "cycles of perf.data is not used: its 133 runs from branch to branch tell less than the"
                + " 4,010 plain samples that are, and cannot be added to them.");
    assertThat(chosen(event("cycles", true, 133 * 31), plain)).containsExactly("cycles");
  }

  @Test
  void missesAreNeverAddedToTraining() {
    for (String miss :
        List.of(
            "branch-misses",
            "br_misp_retired.all_branches",
            "mem_inst_retired.all_loads",
            "stalled-cycles-frontend",
            "frontend_retired.itlb_miss",
            "page-faults")) {
      assertThat(chosen(event(miss, true, 9000), event("cycles:u", true, 90)))
          .containsExactly("cycles:u");
      assertThat(chosen(event(miss, true, 9000), event("cycles", false, 90)))
          .containsExactly("cycles");
      assertThat(chosen(event(miss, true, 9000), event("cache-misses", true, 90)))
          .containsExactly(miss);
    }
  }

  @Test
  void trainingEventsAddUpAndARawOneStandsAlone() {
    EventCounts taken = event("br_inst_retired.near_taken", true, 60);
    EventCounts cycles = event("cpu_core/cycles/", true, 60);
    assertThat(chosen(taken, event("r20c4", true, 100), cycles))
        .containsExactly(taken.event, cycles.event);
    assertThat(chosen(taken, event("r20c4", true, 100))).containsExactly("r20c4");
  }
}
