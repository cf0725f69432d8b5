package dev.unspool.record.event;

import dev.unspool.linux.NativeString;
import dev.unspool.linux.PerfEvent;
import dev.unspool.linux.SystemError;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.probe.Probe;
import java.util.ArrayList;
import java.util.List;

/**
 * A probe as the uprobe PMU takes it: an instance for each of its sites.
 *
 * @param mayThrow its binary handles exceptions
 */
record ProbeSites(Probe probe, Pmu pmu, boolean mayThrow) {
  /** The kernel reads the path at the address in config1, so that is set for each call. */
  List<PerfEvent> open(Attr attr, int subject, boolean isCgroup, int cpu) throws SystemError {
    List<PerfEvent> instances = new ArrayList<>();
    try (NativeString path = new NativeString(probe.path())) {
      for (Probe.Site site : probe.sites()) {
        EventSpec spec = new EventSpec("");
        spec.attr = attr.with(Field.CONFIG1, path.address()).with(Field.CONFIG2, site.offset());
        if (probe.kind() == Probe.Kind.URETPROBE) {
          pmu.applyFormat("retprobe", 1, spec);
        } else if (site.semaphore() != 0) {
          pmu.applyFormat("ref_ctr_offset", site.semaphore(), spec);
        }
        instances.add(PerfEvent.open(spec.attr.toBytes(), subject, isCgroup, cpu, null));
      }
      return instances;
    } catch (SystemError error) {
      instances.forEach(PerfEvent::close);
      throw error;
    }
  }

  /** A uretprobe replaces the return address, where the program's own unwinder will look for it. */
  boolean endangersExceptions() {
    return mayThrow && probe.kind() == Probe.Kind.URETPROBE;
  }
}
