package dev.unspool.analysis;

import dev.unspool.perfdata.trace.CodeNames;
import dev.unspool.pipeline.Sample;
import dev.unspool.profile.Location;
import dev.unspool.profile.Names;
import dev.unspool.symbol.Symbol;
import org.jspecify.annotations.Nullable;

/** Names the kernel's functions whose addresses are among the fields of one sample. */
public record KernelCodeNames(Names names, Sample sample) implements CodeNames {
  @Override
  public @Nullable String at(long address, boolean withOffset) {
    Location place = names.of(names.frames().intern(sample.mappingAt(address), address));
    Symbol symbol = place.symbol();
    if (symbol == null || !place.binary().kind().isKernel()) {
      return null;
    }
    return place.function()
        + (withOffset ? "+0x" + Long.toHexString(place.address() - symbol.start()) : "");
  }
}
