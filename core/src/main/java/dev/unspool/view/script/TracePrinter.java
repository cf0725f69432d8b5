package dev.unspool.view.script;

import dev.unspool.base.Text;
import dev.unspool.perfdata.trace.Tracepoint;
import dev.unspool.pipeline.Sample;
import dev.unspool.profile.Location;
import dev.unspool.profile.Names;
import dev.unspool.symbol.Symbol;
import dev.unspool.view.Output;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Prints the fields of one tracepoint's samples. */
final class TracePrinter {
  private final Output out;
  private final Names names;
  private final Tracepoint format;
  private final StringBuilder bytes = new StringBuilder();

  TracePrinter(Output out, Names names, Tracepoint format) {
    this.out = out;
    this.names = names;
    this.format = format;
  }

  void print(Sample sample) {
    bytes.setLength(0);
    format.print(
        sample.fields().raw(), (address, withOffset) -> name(sample, address, withOffset), bytes);
    if (out.isTerminal()) {
      out.name(Text.decode(bytes.toString().getBytes(StandardCharsets.ISO_8859_1)));
    } else {
      for (int i = 0; i < bytes.length(); i++) {
        out.put(bytes.charAt(i));
      }
    }
  }

  private @Nullable String name(Sample sample, long address, boolean withOffset) {
    Location place = names.of(names.frames().intern(sample.mappingAt(address), address));
    Symbol symbol = place.symbol();
    if (symbol == null || !place.binary().kind().isKernel()) {
      return null;
    }
    return place.function()
        + (withOffset ? "+0x" + Long.toHexString(place.address() - symbol.start()) : "");
  }
}
