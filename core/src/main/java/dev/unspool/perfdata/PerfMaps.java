package dev.unspool.perfdata;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** {@link Feature#PERF_MAPS}: copies of /tmp/perf-PID.map and jitdump files, by their paths. */
public final class PerfMaps {
  private static final int VERSION = 1;

  private PerfMaps() {}

  public static Payload write(Map<String, byte[]> maps) {
    Payload out = new Payload().u32(VERSION).u32(maps.size());
    for (Map.Entry<String, byte[]> map : maps.entrySet()) {
      out.string(map.getKey()).u64(map.getValue().length).bytes(map.getValue());
    }
    return out;
  }

  /** Those before any damage. */
  public static Map<String, ByteBuffer> read(Header header) {
    Map<String, ByteBuffer> maps = new HashMap<>();
    Cursor in = header.feature(Feature.PERF_MAPS);
    try {
      for (long left = in != null && in.u32() == VERSION ? in.u32() : 0;
          in != null && left > 0;
          left--) {
        maps.put(Header.string(in), in.slice(in.u64()));
      }
    } catch (Malformed _) {
      // The files in /tmp may still be there.
    }
    return maps;
  }
}
