package dev.unspool.record.event;

import dev.unspool.base.Failure;
import dev.unspool.isa.Architectures;
import dev.unspool.isa.HostArchitecture;
import dev.unspool.linux.PerfEvent;
import dev.unspool.linux.Proc;
import dev.unspool.linux.SystemError;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.SampleType;
import dev.unspool.perfdata.Wakeups;
import dev.unspool.perfdata.trace.TracingData;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Where a machine describes its PMUs and its tracepoints. */
public final class EventSources {
  private final String devices;
  private final HostArchitecture architecture;
  private final FallbackLadder.Opener kernel;
  private @Nullable String tracing;
  private @Nullable VendorEvents vendor;

  /** {@code tracing} is the root of tracefs, or null to look for it when it is needed. */
  EventSources(
      String devices,
      @Nullable String tracing,
      HostArchitecture architecture,
      FallbackLadder.Opener kernel) {
    this.kernel = kernel;
    this.architecture = architecture;
    this.devices = devices;
    this.tracing = tracing;
  }

  public static EventSources ofThisMachine() {
    return new EventSources(
        "/sys/bus/event_source/devices", null, Architectures.host(), EventSources::tryHere);
  }

  private static int tryHere(Attr attr) {
    return PerfEvent.errnoOf(attr.toBytes(), PerfEvent.THIS_THREAD, false, PerfEvent.ANY_CPU, null);
  }

  /** 0 if the kernel would open such an event on this thread, or else its error number. */
  int errnoOf(Attr attr) {
    return kernel.errnoOf(attr.with(Attr.Field.DISABLED, 1));
  }

  /** Whether an event that reads counters into its samples can be inherited: from Linux 6.12. */
  boolean inheritsReadings() {
    Attr attr = new EventParser(this).parse("cpu-clock:u").getFirst().attr;
    long fields = SampleType.TID | SampleType.READ;
    return errnoOf(attr.with(Attr.Field.SAMPLE_TYPE, fields).with(Attr.Field.INHERIT, 1))
        != SystemError.EINVAL;
  }

  /** How to read the kernel's wake-ups; null unless this process may sample them. */
  @Nullable Wakeups wakeups() {
    try {
      long id = tracepointId(Wakeups.TRACEPOINT);
      // Namespaces take the same privilege as a tracepoint's fields, and are far quicker to close.
      boolean isAllowed =
          id >= 0
              && (Access.attempt(this, "cpu-clock:k", attr -> attr.with(Attr.Field.NAMESPACES, 1))
                      == Access.ALLOWED
                  || (Proc.sysctl("perf_event_paranoid", 2) < 0 && !Access.isDenied()));
      if (!isAllowed) {
        return null;
      }
      byte[] formats = TracingDataWriter.of(List.of(Wakeups.TRACEPOINT), this).toBytes();
      return Wakeups.of(new TracingData(ByteBuffer.wrap(formats)).tracepoint(id));
    } catch (Failure noTracefs) {
      return null;
    }
  }

  /** Loads libpfm4, so it is asked last. */
  VendorEvents vendor() {
    if (vendor == null) {
      vendor = new VendorEvents();
    }
    return vendor;
  }

  HostArchitecture architecture() {
    return architecture;
  }

  List<Pmu> pmus() {
    List<Pmu> pmus = new ArrayList<>();
    for (String name : Proc.names(devices)) {
      pmus.add(new Pmu(name, devices + "/" + name));
    }
    return pmus;
  }

  /**
   * The PMU of this name, or else its numbered instances, as {@code imc} for {@code uncore_imc_0}.
   */
  List<Pmu> pmus(String name) {
    List<Pmu> instances = new ArrayList<>();
    for (Pmu pmu : pmus()) {
      if (pmu.name().equals(name)) {
        return List.of(pmu);
      }
      String family = pmu.name().replaceFirst("_?\\d+$", "");
      if (family.equals(name) || family.equals("uncore_" + name)) {
        instances.add(pmu);
      }
    }
    return instances;
  }

  @Nullable Pmu pmuOfType(long type) {
    for (Pmu pmu : pmus()) {
      if (pmu.type() == type) {
        return pmu;
      }
    }
    return null;
  }

  /** The capabilities of each PMU that records branches, by its name and theirs. */
  public Map<String, Map<String, String>> branchCapabilities() {
    Map<String, Map<String, String>> byPmu = new TreeMap<>();
    for (String pmu : Proc.names(devices)) {
      String folder = devices + "/" + pmu + "/caps/";
      Map<String, String> capabilities = new TreeMap<>();
      for (String name : Proc.names(folder)) {
        capabilities.put(name, Proc.text(folder + name));
      }
      if (capabilities.containsKey("branches")) {
        byPmu.put(pmu, capabilities);
      }
    }
    return byPmu;
  }

  /** The kinds of core of a hybrid processor; none for any other. */
  List<Pmu> hybridCores() {
    List<Pmu> cores = new ArrayList<>();
    for (Pmu pmu : pmus()) {
      if (pmu.listsCores()) {
        cores.add(pmu);
      }
    }
    return cores.size() > 1 ? cores : List.of();
  }

  /** The folder with a subfolder for each system of tracepoints. */
  String tracepointFolder() {
    if (tracing == null) {
      tracing = findTracefs();
    }
    return tracing + "/events";
  }

  private static String findTracefs() {
    String forbidden = null;
    for (String mount : Proc.lines("/proc/self/mounts")) {
      String[] fields = mount.split(" ", -1);
      if (fields[2].equals("tracefs") || fields[2].equals("debugfs")) {
        String root = fields[2].equals("tracefs") ? fields[1] : fields[1] + "/tracing";
        if (!Proc.names(root + "/events").isEmpty()) {
          return root;
        }
        forbidden = root;
      }
    }
    throw new Failure(
        forbidden == null
            ? "tracepoints need tracefs: mount -t tracefs nodev /sys/kernel/tracing"
            : "no permission to read the tracepoints in "
                + forbidden
                + "; run as root, or: mount -o remount,mode=755 "
                + forbidden);
  }

  /** The tracepoints that two patterns with {@code *} and {@code ?} match, as "system:name". */
  List<String> tracepoints(String systems, String names) {
    List<String> found = new ArrayList<>();
    String folder = tracepointFolder();
    for (String system : Proc.names(folder)) {
      if (matches(systems, system)) {
        for (String name : Proc.names(folder + "/" + system)) {
          if (matches(names, name) && tracepointId(system + ":" + name) >= 0) {
            found.add(system + ":" + name);
          }
        }
      }
    }
    return found;
  }

  long tracepointId(String tracepoint) {
    return Proc.number(tracepointFolder() + "/" + tracepoint.replace(':', '/') + "/id", -1);
  }

  /** Only the last star is ever tried again, so that many of them take no longer than one. */
  static boolean matches(String pattern, String name) {
    int star = -1;
    int starEnd = 0;
    int next = 0;
    for (int at = 0; at < name.length() || next < pattern.length(); ) {
      char wanted = next < pattern.length() ? pattern.charAt(next) : 0;
      if (wanted == '*') {
        star = next++;
        starEnd = at;
      } else if (at < name.length() && (wanted == '?' || wanted == name.charAt(at))) {
        next++;
        at++;
      } else if (star >= 0 && starEnd < name.length()) {
        next = star + 1;
        at = ++starEnd;
      } else {
        return false;
      }
    }
    return true;
  }
}
