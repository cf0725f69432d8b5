package dev.unspool.symbol;

import dev.unspool.base.Extent;
import dev.unspool.base.Lazy;
import dev.unspool.dwarf.info.DebugInfo;
import dev.unspool.elf.Image;
import dev.unspool.elf.Imports;
import dev.unspool.elf.Section;
import dev.unspool.golang.GoTable;
import dev.unspool.isa.Architecture;
import dev.unspool.stack.SourceFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that an ELF file and its debug files say of its virtual addresses, each read on first use.
 */
public final class ImageNames {
  final Image image;
  private final Section[] stubSections;
  private final Lazy<ElfSymbols> symbols;
  private final Lazy<PltStubs> stubs;
  private final Lazy<Optional<DebugInfo>> debugInfo;
  private final Lazy<GoNames> go;
  private final @Nullable Extent[] recent = new Extent[1 << 12]; // by address; threads may race
  private final Lazy<FoldedCode> folded;
  private final @Nullable FunctionBounds bounds;

  public ImageNames(Image image) {
    this.image = image;
    List<Section> withStubs = new ArrayList<>();
    for (Section section : image.file().sections()) {
      if (section.holdsStubs()) {
        withStubs.add(section);
      }
    }
    stubSections = withStubs.toArray(new Section[0]);
    Architecture architecture = image.file().architecture();
    bounds = architecture == null ? null : new FunctionBounds(image, architecture);
    symbols = new Lazy<>(() -> new ElfSymbols(image, bounds));
    stubs = new Lazy<>(() -> new PltStubs(new Imports(image.file()), symbols.get()));
    debugInfo = new Lazy<>(() -> Optional.ofNullable(DebugInfo.of(image)));
    go = new Lazy<>(() -> new GoNames(GoTable.of(image.file())));
    folded = new Lazy<>(() -> new FoldedCode(image, symbols.get(), bounds, debugInfo));
  }

  /** As {@link #symbol}, but folded code has the names of all its functions. */
  @Nullable Symbol function(long address) {
    Symbol symbol = symbol(address);
    return symbol == null || stubSection(address) != null ? symbol : folded.get().named(symbol);
  }

  /** As {@link #source}, but without what holds for only one of the functions of folded code. */
  List<SourceFrame> levels(long address, boolean withLines) {
    List<SourceFrame> chain = source(address, withLines);
    Symbol symbol = chain.isEmpty() ? null : symbols.get().at(address);
    return symbol == null ? chain : folded.get().trueOfAll(symbol, chain);
  }

  /** The function around an address that has no symbol, if an unwind table knows it. */
  @Nullable Extent extent(long address) {
    int slot = (int) (address >>> 8) & (recent.length - 1);
    Extent known = recent[slot];
    if (known == null || !known.contains(address)) {
      known = findExtent(address);
      recent[slot] = known;
    }
    return known;
  }

  private @Nullable Extent findExtent(long address) {
    Extent entry = bounds == null ? null : bounds.entryAt(address);
    if (entry == null) {
      return null;
    }
    Extent gap = symbols.get().gapAround(address);
    return new Extent(
        gap.contains(entry.start()) ? entry.start() : gap.start(),
        gap.contains(entry.end()) ? entry.end() : gap.end());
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
    List<SourceFrame> frames =
        dwarf == null ? List.of() : withLines ? dwarf.source(address) : dwarf.inlines(address);
    return go.get().complete(frames, address);
  }

  public @Nullable DebugInfo debugInfo() {
    return debugInfo.get().orElse(null);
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
