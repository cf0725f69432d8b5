package dev.unspool.pipeline;

import dev.unspool.elf.Binary;
import dev.unspool.process.Mapping;
import dev.unspool.symbol.Symbolizer;
import org.jspecify.annotations.Nullable;

/**
 * Loads the kernel's names on another core as soon as a sample falls in it. The kernel takes a
 * tenth of a second to list them, which is as long as all the rest of a short recording takes. It
 * is a filter that refuses nothing, so as to hear of samples early.
 */
public final class Prefetcher implements SampleFilter {
  private final Symbolizer symbolizer;

  private @Nullable Thread loader;

  public Prefetcher(Symbolizer symbolizer) {
    this.symbolizer = symbolizer;
  }

  @Override
  public boolean accepts(Sample sample) {
    if (loader == null && sample.record.isInKernel()) {
      long address = sample.fields().ip();
      Mapping mapping = sample.kernel.at(address);
      if (mapping != null) {
        Binary code = mapping.binary();
        loader = Thread.ofPlatform().name("names").daemon().start(() -> load(code, address));
      }
    }
    return true;
  }

  private void load(Binary code, long address) {
    try {
      var _ = symbolizer.symbol(code, address);
    } catch (RuntimeException | Error _) {
      // Whoever asks for a name meets the same fault, and reports it.
    }
  }
}
