package dev.unspool.perfdata;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@link Feature#PERF_MAPS}: copies of /tmp/perf-PID.map and jitdump files. */
public final class PerfMaps {
  /** The end of a process whose pid no other program had later in the recording. */
  public static final long NEVER = Long.MAX_VALUE;

  private static final int UNTIMED = 1;
  private static final int VERSION = 2;

  /**
   * Some lines of a map, which were written between two times on the samples' clock.
   *
   * @param end where they end in the text; they start where those before them end
   */
  public record Growth(long after, long by, int end) {}

  /**
   * One file.
   *
   * @param ended when its process gave up its pid to another program
   * @param growth empty for a jitdump, which has its own times
   */
  public record Copy(String path, long ended, List<Growth> growth, ByteBuffer content) {}

  private final Map<String, List<Copy>> byPath = new HashMap<>();

  /** Reads those before any damage. */
  public PerfMaps(Header header) {
    Cursor in = header.feature(Feature.PERF_MAPS);
    try {
      long version = in == null ? 0 : in.u32();
      for (long left = in != null && (version == UNTIMED || version == VERSION) ? in.u32() : 0;
          in != null && left > 0;
          left--) {
        Copy copy = version == UNTIMED ? readUntimed(in) : read(in);
        byPath.computeIfAbsent(copy.path(), _ -> new ArrayList<>()).add(copy);
      }
    } catch (Malformed _) {
      // The files in /tmp may still be there.
    }
  }

  /** That of the process which had the path at a time. */
  public @Nullable Copy of(String path, long time) {
    for (Copy copy : byPath.getOrDefault(path, List.of())) {
      if (copy.ended() > time) {
        return copy;
      }
    }
    return null;
  }

  /** Version 1 means the last line at an address, as if all had been there from the start. */
  private static Copy readUntimed(Cursor in) {
    String path = Header.string(in);
    ByteBuffer content = in.slice(in.u64());
    return new Copy(path, NEVER, List.of(new Growth(0, 0, content.limit())), content);
  }

  private static Copy read(Cursor in) {
    String path = Header.string(in);
    long ended = in.u64();
    List<Growth> growth = new ArrayList<>();
    for (long left = in.u32(); left > 0; left--) {
      growth.add(new Growth(in.u64(), in.u64(), in.s32()));
    }
    return new Copy(path, ended, growth, in.slice(in.u64()));
  }

  /** The copies of one path are in order of time. */
  public static Payload write(List<Copy> copies) {
    Payload out = new Payload().u32(VERSION).u32(copies.size());
    for (Copy copy : copies) {
      out.string(copy.path()).u64(copy.ended()).u32(copy.growth().size());
      for (Growth lines : copy.growth()) {
        out.u64(lines.after()).u64(lines.by()).u32(lines.end());
      }
      out.u64(copy.content().limit())
          .bytes(new Cursor(copy.content()).copy(copy.content().limit()));
    }
    return out;
  }
}
