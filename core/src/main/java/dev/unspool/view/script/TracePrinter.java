package dev.unspool.view.script;

import dev.unspool.analysis.KernelCodeNames;
import dev.unspool.base.Text;
import dev.unspool.perfdata.trace.Tracepoint;
import dev.unspool.pipeline.Sample;
import dev.unspool.profile.Names;
import dev.unspool.view.Output;
import java.nio.charset.StandardCharsets;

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
    format.print(sample.fields().raw(), new KernelCodeNames(names, sample), bytes);
    if (out.isTerminal()) {
      out.name(Text.decode(bytes.toString().getBytes(StandardCharsets.ISO_8859_1)));
    } else {
      for (int i = 0; i < bytes.length(); i++) {
        out.put(bytes.charAt(i));
      }
    }
  }
}
