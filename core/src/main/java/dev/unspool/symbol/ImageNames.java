package dev.unspool.symbol;

import dev.unspool.base.Lazy;
import dev.unspool.elf.Image;
import dev.unspool.elf.Section;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that an ELF file and its debug files say of its virtual addresses, each read on first use.
 */
final class ImageNames {
  private final List<Section> stubSections = new ArrayList<>();
  private final Lazy<ElfSymbols> symbols;
  private final Lazy<PltStubs> stubs;

  ImageNames(Image image) {
    for (Section section : image.file().sections()) {
      if (PltStubs.holdsStubs(section)) {
        stubSections.add(section);
      }
    }
    symbols = new Lazy<>(() -> new ElfSymbols(image));
    stubs = new Lazy<>(() -> new PltStubs(image.file(), symbols.get()));
  }

  @Nullable Symbol symbol(long address) {
    for (Section section : stubSections) {
      if (section.contains(address)) {
        Symbol stub = stubs.get().at(address);
        // What is left is the code that the stubs share, which perf names after its section.
        return stub != null ? stub : new Symbol(section.name(), section.address(), section.size());
      }
    }
    return symbols.get().at(address);
  }

  /** The address of the symbol with this name, or 0. */
  long addressOf(String name) {
    return symbols.get().addressOf(name);
  }
}
