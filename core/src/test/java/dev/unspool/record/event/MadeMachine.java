package dev.unspool.record.event;

import dev.unspool.testing.Tools;
import java.nio.file.Path;
import java.util.List;

/** The event sources of two made-up machines, "plain" and "hybrid", in a folder. */
public final class MadeMachine {
  private final Path root;

  public MadeMachine(Path root) {
    this.root = root;
    String files =
        """
        plain/cpu/type 4
        plain/cpu/format/event config:0-7,32-35
        plain/cpu/format/umask config:8-15
        plain/cpu/format/inv config:23
        plain/cpu/format/ldlat config1:0-15
        plain/cpu/format/filter config3:0-63
        plain/cpu/events/mem-loads event=0xcd,umask=0x1,ldlat=3
        plain/cpu/events/mem-loads.scale 2
        plain/cpu/events/open event=0x1,umask=?
        plain/uncore_imc_0/type 20
        plain/uncore_imc_0/cpumask 0
        plain/uncore_imc_0/format/event config:0-7
        plain/uncore_imc_1/type 21
        plain/uncore_imc_1/cpumask 0
        plain/uncore_imc_1/format/event config:0-7
        hybrid/cpu_core/type 4
        hybrid/cpu_core/cpus 0-3
        hybrid/cpu_atom/type 10
        hybrid/cpu_atom/cpus 4-7
        tracing/events/sched/sched_switch/id 300
        tracing/events/sched/sched_waking/id 301
        tracing/events/sched/enable 0
        """;
    for (String line : files.lines().toList()) {
      Path file = root.resolve(line.split(" ", -1)[0]);
      file.getParent().toFile().mkdirs();
      Tools.write(root, file.toString(), line.split(" ", -1)[1] + "\n");
    }
  }

  EventSources sources(String name) {
    return new EventSources(root + "/" + name, root + "/tracing");
  }

  public List<PlannedEvent> plan(String machine, String... events) {
    Sampling sampling =
        new Sampling(
            List.of(events),
            0,
            0,
            CallGraph.NONE,
            Branches.NONE,
            false,
            false,
            0,
            Sampling.USUAL_CLOCK);
    Planner.Opening opening = new Planner.Opening(true, true, false, false, true);
    return new Planner(sampling, opening, sources(machine), _ -> {}).plan();
  }
}
