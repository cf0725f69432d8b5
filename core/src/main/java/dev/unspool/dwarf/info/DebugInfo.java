package dev.unspool.dwarf.info;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Lazy;
import dev.unspool.base.Malformed;
import dev.unspool.base.Text;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.stack.SourceFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The DWARF of an image, asked by virtual address. Threads may share it. What is damaged gives no
 * frames, and is noted in the image. Chains run from the innermost inlined function to the physical
 * one.
 */
public final class DebugInfo {
  /** Each unit that uses an inline function claims its one copy, and reading them all is slow. */
  private static final int MAX_CLAIMS = 16;

  private final DwarfFile file;
  private final UnitIndex index;
  private final SplitUnits splitUnits;
  private final Map<Long, Lazy<Optional<UnitCode>>> units = new ConcurrentHashMap<>();

  /** Null if neither the image's file nor its debug file has DWARF. */
  public static @Nullable DebugInfo of(Image image) {
    ElfFile elf = image.file().section(DwarfFile.INFO) != null ? image.file() : image.debugFile();
    if (elf != null && elf.section(DwarfFile.INFO) != null) {
      return new DebugInfo(elf, image);
    } else if (image.file().section(DwarfFile.LINE) != null) {
      image.noteDebugFault("it has " + DwarfFile.LINE + " without " + DwarfFile.INFO);
    }
    return null;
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

  /**
   * As {@link #source}, for a compiler that counts lines from the start of each function. Where GCC
   * states none, for a lambda or a function that it made, the line table's row at the entry has it.
   */
  public List<SourceFrame> sourceWithStarts(long address) {
    UnitCode unit = unitAt(address);
    return unit == null ? List.of() : unit.sourceWithStarts(address);
  }

  /** The statements that the line table has begin at just this address, without functions. */
  public List<SourceFrame> statementsAt(long address) {
    UnitCode unit = unitAt(address);
    return unit == null ? List.of() : unit.statementsAt(address);
  }

  /** Where each range of the function around an address starts. */
  public long[] partStarts(long address) {
    UnitCode unit = unitAt(address);
    return unit == null ? new long[0] : unit.partStarts(address);
  }

  /** The chain without files and lines, for which no line table has to be read. */
  public List<SourceFrame> inlines(long address) {
    UnitCode unit = unitAt(address);
    return unit == null ? List.of() : unit.inlines(address);
  }

  /** Whether two addresses were compiled together. It mostly needs no unit to be read. */
  public boolean areOfOneUnit(long address, long other) {
    return index.unitAt(address) == index.unitAt(other);
  }

  /** The functions that claim an address. gold leaves several where it has folded them. */
  public List<String> functionsAt(long address) {
    List<String> names = new ArrayList<>();
    LongArrayList claims = index.unitsAt(address);
    try {
      for (int i = 0; i < Math.min(claims.size(), MAX_CLAIMS); i++) {
        UnitCode unit = unit(claims.get(i));
        names.addAll(unit == null ? List.of() : unit.functionsAt(address));
      }
    } catch (Malformed damaged) {
      file.report(damaged); // The names before the damage are still true.
    }
    return names;
  }

  /**
   * False if the unit of an address has no definition of this function, not even one without code.
   */
  public boolean mayDefineBeside(long address, String function) {
    try {
      UnitCode unit = unitAt(address);
      return unit == null || unit.mayDefine(function);
    } catch (Malformed damaged) {
      return true;
    }
  }

  /**
   * False if no unit defines the function, and each of these source files is the main one of a
   * unit.
   */
  public boolean mayDefine(String function, List<String> sourceFiles) {
    List<String> undescribed = new ArrayList<>(sourceFiles);
    try {
      for (long at = 0; at < file.section(DwarfFile.INFO).size(); at = file.after(at)) {
        UnitCode unit = unit(at);
        if (unit == null || unit.mayDefine(function)) {
          return true;
        }
        undescribed.remove(Text.baseName(String.valueOf(unit.name())));
      }
      return !undescribed.isEmpty();
    } catch (Malformed damaged) {
      return true;
    }
  }

  private @Nullable UnitCode unitAt(long address) {
    long offset = index.unitAt(address);
    return offset == UnitIndex.NONE ? null : unit(offset);
  }

  private @Nullable UnitCode unit(long offset) {
    Lazy<Optional<UnitCode>> unit = units.get(offset);
    if (unit == null) {
      unit = units.computeIfAbsent(offset, _ -> new Lazy<>(() -> parse(offset)));
    }
    return unit.get().orElse(null);
  }

  private Optional<UnitCode> parse(long offset) {
    try {
      return Optional.of(new UnitCode(splitUnits.resolve(file.unit(offset))));
    } catch (Malformed damaged) {
      file.report(damaged);
      return Optional.empty();
    }
  }
}
