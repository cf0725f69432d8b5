package dev.unspool.perfdata.trace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.unspool.base.Malformed;
import java.nio.ByteBuffer;

/** For the fuzzer: a tracepoint's format, whose last bytes also serve as a sample. */
public final class FuzzedFormat {
  private FuzzedFormat() {}

  public static void read(byte[] input) {
    Tracepoint tracepoint;
    try {
      TracingData none = new TracingData(ByteBuffer.allocate(0));
      tracepoint = new Tracepoint("system", new String(input, ISO_8859_1), none);
    } catch (Malformed _) {
      return;
    }
    int size = Math.min(input.length, 96);
    for (ByteBuffer raw :
        new ByteBuffer[] {
          ByteBuffer.wrap(input).slice(input.length - size, size), ByteBuffer.allocate(size)
        }) {
      StringBuilder out = new StringBuilder();
      tracepoint.print(raw, (_, _) -> "function", out);
      for (String field : tracepoint.fieldNames()) {
        tracepoint.printField(field, raw, (_, _) -> null, out);
      }
    }
  }
}
