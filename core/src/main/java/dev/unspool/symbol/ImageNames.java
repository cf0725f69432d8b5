package dev.unspool.symbol;

import dev.unspool.base.Lazy;
import dev.unspool.dwarf.info.DebugInfo;
import dev.unspool.dwarf.info.SourceFrame;
import dev.unspool.elf.Image;
import dev.unspool.elf.Imports;
import dev.unspool.elf.Section;
import dev.unspool.golang.GoTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that an ELF file and its debug files say of its virtual addresses, each read on first use.
 */
public final class ImageNames {
  final Image image;
  private final List<Section> stubSections = new ArrayList<>();
  private final Lazy<ElfSymbols> symbols;
  private final Lazy<PltStubs> stubs;
  private final Lazy<Optional<DebugInfo>> debugInfo;
  private final Lazy<GoNames> go;

  public ImageNames(Image image) {
    this.image = image;
    for (Section section : image.file().sections()) {
      if (section.holdsStubs()) {
        stubSections.add(section);
      }
    }
    symbols = new Lazy<>(() -> new ElfSymbols(image));
    stubs = new Lazy<>(() -> new PltStubs(new Imports(image.file()), symbols.get()));
    debugInfo = new Lazy<>(() -> Optional.ofNullable(DebugInfo.of(image)));
    go = new Lazy<>(() -> new GoNames(GoTable.of(image.file())));
  }

  public @Nullable Symbol symbol(long address) {
    Section section = stubSection(address);
    if (section == null) {
      Symbol symbol = symbols.get().at(address);
      return symbol != null ? symbol : go.get().symbol(address);
    }
    Symbol stub = stubs.get().at(address);
    // What is left is the code that the stubs share, which perf names after its section.
    return stub != null ? stub : new Symbol(section.name(), section.address(), section.size());
  }

  public List<SourceFrame> source(long address, boolean withLines) {
    // Stubs have no source, and learning that from DWARF would mean opening every unit.
    DebugInfo dwarf = stubSection(address) == null ? debugInfo.get().orElse(null) : null;
    if (!withLines) {
      return dwarf == null ? List.of() : dwarf.inlines(address);
    }
    List<SourceFrame> frames = dwarf == null ? List.of() : dwarf.source(address);
    return frames.isEmpty() ? go.get().source(address) : frames;
  }

  private @Nullable Section stubSection(long address) {
    for (Section section : stubSections) {
      if (section.contains(address)) {
        return section;
      }
    }
    return null;
  }

  /** The address of the symbol with this name, or {@code ElfFile.NO_ADDRESS}. It is slow. */
  public long addressOf(String name) {
    return symbols.get().addressOf(name);
  }
}
