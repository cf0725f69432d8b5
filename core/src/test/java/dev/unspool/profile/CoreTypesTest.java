package dev.unspool.profile;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoreTypesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      cpu_core/cycles:ppp/ cpu_atom/cycles:ppp/ dummy:HG            | cycles:ppp cycles:ppp dummy:HG
      cpu_atom/cycles/P cpu_core/cycles/P cpu_lowpower/cycles/P     | cycles:P cycles:P cycles:P
      armv8_cortex_a53/cycles/ armv8_cortex_a72/cycles/             | cycles cycles
      cpu_core/cycles,period=9/u cpu_atom/cycles,period=9/u         | cycles/period=9/u cycles/period=9/u
      cpu_core/cycles/u cpu_atom/cycles/k                           | cpu_core/cycles/u cpu_atom/cycles/k
      cpu_core/event=0x3c/ cpu_atom/event=0x3c/                     | cpu_core/event=0x3c/ cpu_atom/event=0x3c/
      cpu_core/r1a8/ cpu_atom/r1a8/                                 | cpu_core/r1a8/ cpu_atom/r1a8/
      uncore_imc_0/reads/ uncore_imc_1/reads/                       | uncore_imc_0/reads/ uncore_imc_1/reads/
      """)
  void onlyWhatMeansTheSameOnEachCoreIsOne(String recorded, String shown) {
    assertThat(Metric.namesOf(wholes(recorded), " ")).isEqualTo(shown);
  }

  @Test
  void anEventThatWasRecordedTwiceIsNotDoubled() {
    assertThat(wholes("cpu_core/cycles/ cpu_atom/cycles/ cpu_core/cycles/ cpu_atom/cycles/"))
        .extracting(Metric::index)
        .containsExactly(0, 0, 1, 1);
  }

  private static List<Metric> wholes(String names) {
    List<Metric> all = new ArrayList<>();
    for (String name : names.split(" ", -1)) {
      all.add(new Metric(all.size(), name, Metric.COUNT, false));
    }
    return CoreTypes.wholes(all, all);
  }
}
