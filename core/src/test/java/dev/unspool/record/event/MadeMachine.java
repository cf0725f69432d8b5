package dev.unspool.record.event;

import dev.unspool.isa.HostArchitecture;
import dev.unspool.isa.aarch64.Aarch64;
import dev.unspool.isa.x86.X86_64;
import dev.unspool.linux.Proc;
import dev.unspool.linux.SystemError;
import dev.unspool.perfdata.Attr;
import dev.unspool.record.event.Planner.Opening.Way;
import dev.unspool.testing.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The event sources of the made-up machines "plain", "hybrid", "zen3" and "arm", in a folder. The
 * last has a kernel before 6.12.
 */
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
        plain/uncore_imc_0/events/reads event=4
        plain/uncore_imc_0/events/reads.scale 6.103515625e-5
        plain/uncore_imc_0/events/reads.unit MiB
        plain/uncore_imc_1/events/reads event=4
        plain/uncore_imc_1/type 21
        plain/uncore_imc_1/cpumask 0
        plain/uncore_imc_1/format/event config:0-7
        hybrid/cpu_core/type 4
        hybrid/cpu_core/cpus 0-3
        hybrid/cpu_atom/type 10
        hybrid/cpu_atom/cpus 4-7
        zen3/cpu/type 4
        zen3/cpu/format/event config:0-7,32-35
        zen3/cpu/events/branch-brs event=0xc4
        arm/armv8_pmuv3_0/type 8
        arm/armv8_pmuv3_0/cpus 0-7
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
    HostArchitecture architecture = name.equals("arm") ? Aarch64.INSTANCE : X86_64.INSTANCE;
    return new EventSources(
        root + "/" + name,
        root + "/tracing",
        architecture,
        attr -> name.equals("arm") && attr.has(Attr.Field.INHERIT) ? SystemError.EINVAL : 0);
  }

  public List<PlannedEvent> planCounts(String machine, String events) {
    Counting counting = new Counting(EventSelector.unfiltered(List.of(events)), "");
    return new CountingPlanner(counting, sources(machine), _ -> {})
        .plan(Proc.cpus("0-7"), true, true);
  }

  public List<PlannedEvent> plan(String machine, String... events) {
    return plan(
        machine, Sampling.of(List.of(events), 0, CallGraph.NONE, Branches.NONE), "0-7", _ -> {});
  }

  List<PlannedEvent> plan(
      String machine, Sampling sampling, String cpus, Consumer<String> warnings) {
    Planner.Opening opening =
        new Planner.Opening(
            Set.of(Way.INHERITED, Way.AT_EXEC, Way.WITH_BUILD_IDS), Proc.cpus(cpus));
    return new Planner(sampling, opening, sources(machine), warnings).plan();
  }
}
