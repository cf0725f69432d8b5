package dev.unspool.unwind;

import com.carrotsearch.hppc.ObjectLongHashMap;
import dev.unspool.base.Extent;
import dev.unspool.base.Lazy;
import dev.unspool.base.Malformed;
import dev.unspool.base.RangeIndex;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Section;
import dev.unspool.elf.SymbolTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a file's own symbol tables say that its functions lie, and which of them it exports. */
final class FunctionSymbols {
  /** What {@link #exported} gives for an ifunc, which may stand for any code. */
  static final long ANYWHERE = -1;

  private final List<SymbolTable> tables = new ArrayList<>();
  private final RangeIndex index; // each value is an entry point
  private final Lazy<ObjectLongHashMap<String>> exports = new Lazy<>(this::readExports);
  private @Nullable SymbolTable dynamic;

  FunctionSymbols(ElfFile file) {
    for (Section section : file.sections()) {
      try {
        if (section.type() == Section.SYMTAB || section.type() == Section.DYNSYM) {
          tables.add(new SymbolTable(file, section));
          dynamic = section.type() == Section.DYNSYM ? tables.getLast() : dynamic;
        }
      } catch (Malformed cut) {
        // The other table may still serve.
      }
    }
    RangeIndex.Builder functions = new RangeIndex.Builder();
    for (SymbolTable table : tables) {
      for (int symbol = 0; symbol < table.count(); symbol++) {
        if (table.type(symbol) == SymbolTable.FUNC && table.section(symbol) != null) {
          long start = table.address(symbol);
          functions.add(
              start, start + table.size(symbol), (long) tables.indexOf(table) << 32 | symbol);
        }
      }
    }
    index = functions.build();
  }

  /** Null also for a symbol without a size, which may be followed by other functions. */
  @Nullable Extent extentAt(long address) {
    int slot = index.find(address);
    return slot == RangeIndex.NONE ? null : new Extent(index.start(slot), index.end(slot));
  }

  /**
   * Where the function at an address is called, or 0 if that is unknown. The cold part of a
   * function is no function: it is jumped to with a frame.
   */
  long entryOf(long address) {
    int slot = index.find(address);
    int nearest = index.floor(address);
    if (nearest != RangeIndex.NONE && index.start(nearest) == index.end(nearest)) {
      slot = slot == RangeIndex.NONE ? nearest : slot;
    }
    if (slot == RangeIndex.NONE) {
      return 0;
    }
    SymbolTable table = tables.get((int) (index.value(slot) >>> 32));
    int symbol = (int) index.value(slot);
    String name = table.name(symbol);
    return name.contains(".cold") || name.contains(".__part.") ? 0 : table.entry(symbol);
  }

  /** The entry point of an exported function, {@link #ANYWHERE}, or 0 if there is none. */
  long exported(String name) {
    return exports.get().get(name);
  }

  private ObjectLongHashMap<String> readExports() {
    ObjectLongHashMap<String> found = new ObjectLongHashMap<>();
    SymbolTable table = dynamic;
    for (int symbol = 0; table != null && symbol < table.count(); symbol++) {
      if (table.section(symbol) != null) {
        String name = table.name(symbol);
        long entry = table.type(symbol) == SymbolTable.IFUNC ? ANYWHERE : table.entry(symbol);
        // Versions of one name may be different functions.
        found.put(name, found.getOrDefault(name, entry) == entry ? entry : ANYWHERE);
      }
    }
    return found;
  }
}
