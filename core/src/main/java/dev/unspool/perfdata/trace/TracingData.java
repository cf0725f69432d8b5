package dev.unspool.perfdata.trace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The copy of tracefs that comes with a recording. In this package a string holds one byte in each
 * character.
 */
public final class TracingData {
  private static final String MAGIC = "\027\010Dtracing";

  private final Map<Long, Tracepoint> byId = new HashMap<>();
  private final Map<Long, String> constants = new HashMap<>();
  private int longSize = 8;

  /** Keeps the formats that come before any damage. */
  public TracingData(ByteBuffer payload) {
    try {
      read(payload.duplicate());
    } catch (Malformed _) {
      // The samples of the other tracepoints are shown without their fields.
    }
  }

  /** {@code id} is the config of the event's attribute. */
  public @Nullable Tracepoint tracepoint(long id) {
    return byId.get(id);
  }

  int longSize() {
    return longSize;
  }

  /** The string that the kernel has at an address, if it has announced one. */
  @Nullable String constantAt(long address) {
    return constants.get(address);
  }

  private void read(ByteBuffer bytes) {
    Cursor in = new Cursor(bytes);
    if (!text(in, MAGIC.length()).equals(MAGIC)) {
      throw new Malformed("tracing data without its magic");
    }
    bytes.order(in.skipString().u8() == 0 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
    longSize = in.u8() == 4 ? 4 : 8;
    in.skip(4); // the page size
    in.skip(in.skipString().u64()); // header_page
    in.skip(in.skipString().u64()); // header_event
    readSystem("ftrace", in);
    for (long left = in.u32(); left > 0; left--) {
      readSystem(in.string(), in);
    }
    in.skip(in.u32()); // kallsyms, which perf leaves empty
    readConstants(text(in, in.u32()));
  }

  private void readSystem(String system, Cursor in) {
    for (long left = in.u32(); left > 0; left--) {
      String format = text(in, in.u64());
      try {
        Tracepoint tracepoint = new Tracepoint(system, format, this);
        byId.put(tracepoint.id(), tracepoint);
      } catch (Malformed _) {
        // The next format does not depend on this one.
      }
    }
  }

  /** Each line is {@code 0xADDRESS : "text"}. */
  private void readConstants(String lines) {
    for (String line : lines.split("\n", -1)) {
      int colon = line.indexOf(" : \"");
      if (colon > 0 && line.length() > colon + 4) {
        constants.put(
            Tokens.number(line.substring(0, colon)), line.substring(colon + 4, line.length() - 1));
      }
    }
  }

  private static String text(Cursor in, long size) {
    return new String(in.copy(size), ISO_8859_1);
  }
}
