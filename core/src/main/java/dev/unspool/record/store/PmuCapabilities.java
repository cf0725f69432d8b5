package dev.unspool.record.store;

import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.Features;
import dev.unspool.perfdata.Payload;
import java.util.Map;

/** The features from which readers learn how many branch records there are, and their counters. */
final class PmuCapabilities {
  private PmuCapabilities() {}

  /** {@code byPmu} has each PMU's capabilities by their names. */
  static void addTo(Features features, Map<String, Map<String, String>> byPmu) {
    Payload others = new Payload();
    int count = 0;
    for (Map.Entry<String, Map<String, String>> pmu : byPmu.entrySet()) {
      Payload list = new Payload().u32(pmu.getValue().size());
      pmu.getValue().forEach((name, value) -> list.string(name).string(value));
      if (pmu.getKey().equals("cpu")) {
        features.put(Feature.CPU_PMU_CAPABILITIES, list);
      } else {
        others.bytes(list.string(pmu.getKey()).toBytes());
        count++;
      }
    }
    if (count > 0) {
      features.put(Feature.PMU_CAPABILITIES, new Payload().u32(count).bytes(others.toBytes()));
    }
  }
}
