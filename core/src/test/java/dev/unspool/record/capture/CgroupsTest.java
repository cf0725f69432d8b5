package dev.unspool.record.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class CgroupsTest {
  @Test
  void theHierarchyWithTheControllerIsChosen() {
    String unified = "cgroup2 /two cgroup2 rw 0 0";
    String memory = "cgroup /memory cgroup rw,memory 0 0";
    assertThat(Cgroups.root(List.of(memory, unified))).isEqualTo("/two");
    assertThat(Cgroups.root(List.of(unified, "cgroup /one cgroup rw,perf_event 0 0")))
        .isEqualTo("/one");
    assertThatThrownBy(() -> Cgroups.root(List.of(memory))).hasMessageContaining("is mounted");
  }
}
