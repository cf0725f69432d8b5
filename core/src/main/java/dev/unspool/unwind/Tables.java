package dev.unspool.unwind;

import dev.unspool.elf.Image;
import dev.unspool.isa.Architecture;
import java.util.IdentityHashMap;

/** All that has been learnt about unwinding each binary. Every worker shares one of these. */
public final class Tables {
  private final IdentityHashMap<Image, ImageTables> byImage = new IdentityHashMap<>();

  public Tables() {}

  synchronized ImageTables of(Image image, Architecture architecture, boolean isGenerated) {
    ImageTables tables = byImage.get(image);
    if (tables == null) {
      tables = new ImageTables(image, architecture, isGenerated);
      byImage.put(image, tables);
    }
    return tables;
  }
}
