package dev.unspool.unwind;

import dev.unspool.isa.Architecture;
import dev.unspool.process.AddressSpace;
import dev.unspool.process.Mapping;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sample that a general walk is at work on, as all its parts see it. It is used over again. */
final class Walk {
  private final SiteCache cache;
  private final Map<Architecture, Conventions> conventions = new HashMap<>();

  AddressSpace space = AddressSpace.EMPTY;
  Snapshot snapshot = new Snapshot();

  Walk(SiteCache cache) {
    this.cache = cache;
  }

  Architecture architecture() {
    return snapshot.architecture();
  }

  Conventions conventions() {
    Conventions known = conventions.get(architecture());
    if (known == null) {
      known = new Conventions(architecture());
      conventions.put(architecture(), known);
    }
    return known;
  }

  boolean isCode(long address) {
    Mapping mapping = space.at(address);
    return mapping != null && mapping.executable();
  }

  Site site(Mapping mapping, Registers frame) {
    return cache.site(mapping, frame.pc(), frame.isReturn());
  }

  /** The site of a return address, unless it lies outside executable memory or follows no call. */
  @Nullable Site returnSite(long address) {
    Mapping mapping = space.at(address);
    Site site = mapping != null && mapping.executable() ? cache.site(mapping, address, true) : null;
    return site != null && site.canBeReturnedTo() ? site : null;
  }
}
