package dev.unspool.dwarf.info;

import dev.unspool.base.Lazy;
import dev.unspool.base.Malformed;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The DWARF of an image, asked by virtual address. Threads may share it. What is damaged gives no
 * frames. Chains run from the innermost inlined function to the physical one.
 */
public final class DebugInfo {
  private final DwarfFile file;
  private final UnitIndex index;
  private final SplitUnits splitUnits;
  private final Map<Long, Lazy<Optional<UnitCode>>> units = new ConcurrentHashMap<>();

  /** Null if neither the image's file nor its debug file has DWARF. */
  public static @Nullable DebugInfo of(Image image) {
    ElfFile elf = image.file().section(DwarfFile.INFO) != null ? image.file() : image.debugFile();
    return elf == null || elf.section(DwarfFile.INFO) == null ? null : new DebugInfo(elf, image);
  }

  private DebugInfo(ElfFile elf, Image image) {
    file = DwarfFile.linked(elf, image);
    index = new UnitIndex(file);
    splitUnits = new SplitUnits(image);
  }

  public List<SourceFrame> source(long address) {
    UnitCode unit = unitAt(address);
    return unit == null ? List.of() : unit.source(address);
  }

  /** The chain without files and lines, for which no line table has to be read. */
  public List<SourceFrame> inlines(long address) {
    UnitCode unit = unitAt(address);
    return unit == null ? List.of() : unit.inlines(address);
  }

  private @Nullable UnitCode unitAt(long address) {
    long offset = index.unitAt(address);
    if (offset == UnitIndex.NONE) {
      return null;
    }
    return units.computeIfAbsent(offset, _ -> new Lazy<>(() -> parse(offset))).get().orElse(null);
  }

  private Optional<UnitCode> parse(long offset) {
    try {
      return Optional.of(new UnitCode(splitUnits.resolve(file.unit(offset))));
    } catch (Malformed damaged) {
      return Optional.empty();
    }
  }
}
