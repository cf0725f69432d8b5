package dev.unspool.record.event;

import dev.unspool.linux.Host;
import dev.unspool.linux.Proc;
import dev.unspool.perfdata.Payload;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The formats of tracepoints, laid out as in a trace.dat file. Readers print their fields by it.
 */
public final class TracingDataWriter {
  private static final String MAGIC = "\027\010Dtracing0.6";
  private static final int LITTLE_ENDIAN = 0;

  private TracingDataWriter() {}

  /** Each tracepoint is given as "system:name". */
  public static Payload of(Collection<String> tracepoints, EventSources sources) {
    String folder = sources.tracepointFolder();
    Map<String, List<String>> systems = new TreeMap<>();
    for (String tracepoint : tracepoints) {
      String system = tracepoint.substring(0, tracepoint.indexOf(':'));
      systems
          .computeIfAbsent(system, _ -> new ArrayList<>())
          .add(folder + "/" + tracepoint.replace(':', '/') + "/format");
    }
    Payload out = new Payload().padded(MAGIC, 1).u8(LITTLE_ENDIAN).u8(Long.BYTES);
    out.u32(Host.pageSize());
    for (String header : List.of("header_page", "header_event")) {
      addFile(out.padded(header, 1), folder + "/" + header);
    }
    addFiles(out, systems.getOrDefault("ftrace", List.of()));
    systems.remove("ftrace");
    out.u32(systems.size());
    for (Map.Entry<String, List<String>> system : systems.entrySet()) {
      addFiles(out.padded(system.getKey(), 1), system.getValue());
    }
    byte[] strings = Proc.bytes(folder + "/../printk_formats", Integer.MAX_VALUE);
    int noKallsyms = 0;
    long noCommandNames = 0;
    return out.u32(noKallsyms).u32(strings.length).bytes(strings).u64(noCommandNames);
  }

  private static void addFiles(Payload out, List<String> paths) {
    out.u32(paths.size());
    for (String path : paths) {
      addFile(out, path);
    }
  }

  private static void addFile(Payload out, String path) {
    byte[] content = Proc.bytes(path, Integer.MAX_VALUE);
    out.u64(content.length).bytes(content);
  }
}
