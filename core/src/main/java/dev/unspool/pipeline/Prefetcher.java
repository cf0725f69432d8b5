package dev.unspool.pipeline;

import dev.unspool.elf.Binary;
import dev.unspool.process.Mapping;
import dev.unspool.symbol.Symbolizer;
import java.util.EnumSet;
import java.util.Set;

/**
 * Loads the kernel's names on another core as soon as a sample falls in it, and its modules'
 * likewise. The kernel takes a tenth of a second to list them, which is as long as all the rest of
 * a short recording takes. It is a filter that refuses nothing, so as to hear of samples early.
 */
public final class Prefetcher implements SampleFilter {
  private final Symbolizer symbolizer;

  private final Set<Binary.Kind> loaded = EnumSet.noneOf(Binary.Kind.class);

  public Prefetcher(Symbolizer symbolizer) {
    this.symbolizer = symbolizer;
  }

  @Override
  public boolean accepts(Sample sample) {
    if (sample.record.isInKernel() && !loaded.contains(Binary.Kind.MODULE)) {
      long address = sample.head().ip();
      Mapping mapping = sample.kernel.at(address);
      if (mapping != null && loaded.add(mapping.binary().kind())) {
        Binary code = mapping.binary();
        Thread.ofPlatform().name("names").daemon().start(() -> load(code, address));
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
