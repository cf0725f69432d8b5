package dev.unspool.record.store;

import dev.unspool.base.Text;
import dev.unspool.isa.Architectures;
import dev.unspool.linux.Host;
import dev.unspool.linux.Proc;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.EventGroup;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.Features;
import dev.unspool.perfdata.Payload;
import dev.unspool.perfdata.SampleType;
import dev.unspool.record.event.EventSources;
import dev.unspool.record.event.PlannedEvent;
import dev.unspool.record.event.TracingDataWriter;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The features that are known from the start: the machine, the command line, the events. */
final class Description {
  /** The first processor's part of /proc/cpuinfo has its name within so many bytes. */
  private static final int CPU_INFO_START = 1024;

  private static final int CLOCK_DATA_VERSION = 1;

  private Description() {}

  static Features of(Storage storage, List<PlannedEvent> events) {
    Features features = new Features();
    features.putText(Feature.VERSION, storage.version());
    features.put(Feature.COMMAND_LINE, new Payload().strings(storage.commandLine()));
    addMachine(features);
    addGroups(features, events);
    Set<String> tracepoints = new TreeSet<>();
    boolean usesBranchHardware = false;
    for (PlannedEvent event : events) {
      String tracepoint = event.tracepoint();
      if (tracepoint != null) {
        tracepoints.add(tracepoint);
      }
      if ((event.storedAttr().get(Field.SAMPLE_TYPE) & SampleType.BRANCH_STACK) != 0) {
        features.put(Feature.BRANCH_STACK, new Payload());
        usesBranchHardware |= !event.isStepped();
      }
    }
    if (usesBranchHardware) {
      PmuCapabilities.addTo(features, EventSources.ofThisMachine().branchCapabilities());
    }
    if (!tracepoints.isEmpty()) {
      features.put(
          Feature.TRACING_DATA, TracingDataWriter.of(tracepoints, EventSources.ofThisMachine()));
    }
    Attr first = events.getFirst().storedAttr();
    if (first.has(Field.USE_CLOCKID)) { // lets readers show the time of day
      int clock = (int) first.get(Field.CLOCKID);
      Payload data = new Payload().u32(CLOCK_DATA_VERSION).u32(clock);
      features.put(
          Feature.CLOCK_DATA, data.u64(Host.now(Host.CLOCK_REALTIME)).u64(Host.now(clock)));
    }
    return features;
  }

  private static void addMachine(Features features) {
    features.putText(Feature.HOSTNAME, Proc.text("/proc/sys/kernel/hostname"));
    features.putText(Feature.OS_RELEASE, Proc.text("/proc/sys/kernel/osrelease"));
    features.putText(Feature.ARCH, Architectures.host().machineName());
    int online = Proc.onlineCpus().cardinality();
    int present = Proc.cpus(Proc.text("/sys/devices/system/cpu/present")).length();
    features.put(Feature.CPU_COUNT, new Payload().u32(Math.max(present, online)).u32(online));
    String model =
        Proc.field(Text.decode(Proc.bytes("/proc/cpuinfo", CPU_INFO_START)), "model name");
    if (!model.isEmpty()) {
      features.putText(Feature.CPU_DESCRIPTION, model);
    }
    String memory = Proc.field(Proc.text("/proc/meminfo"), "MemTotal");
    if (memory.endsWith(" kB")) {
      long kilobytes = Long.parseLong(memory, 0, memory.indexOf(' '), 10);
      features.put(Feature.TOTAL_MEMORY, new Payload().u64(kilobytes));
    }
  }

  private static void addGroups(Features features, List<PlannedEvent> events) {
    int[] members = new int[events.size()];
    for (PlannedEvent event : events) {
      members[event.leader()]++;
    }
    Payload groups = new Payload();
    int count = 0;
    for (int leader = 0; leader < members.length; leader++) {
      if (members[leader] > 1) {
        groups.string(EventGroup.UNNAMED).u32(leader).u32(members[leader]);
        count++;
      }
    }
    if (count > 0) {
      features.put(Feature.GROUPS, new Payload().u32(count).bytes(groups.toBytes()));
    }
  }
}
