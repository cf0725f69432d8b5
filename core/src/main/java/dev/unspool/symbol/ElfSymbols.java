package dev.unspool.symbol;

import dev.unspool.base.Malformed;
import dev.unspool.base.RangeIndex;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.elf.Section;
import dev.unspool.elf.SymbolTable;
import dev.unspool.isa.Architecture;
import dev.unspool.symbol.demangle.Demangler;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The symbol tables of an image, by virtual address. Loading only sorts addresses: names are read,
 * and aliases weighed, when an address is asked for.
 */
final class ElfSymbols {
  private final List<SymbolTable> tables = new ArrayList<>();
  private final RangeIndex index; // each value is a table's number, then a symbol's
  private final @Nullable Symbol[] chosen; // by slot; at worst two threads make the same one

  ElfSymbols(Image image) {
    ElfFile file = image.file();
    ElfFile debug = image.debugFile();
    if (!(debug != null && addTable(debug, Section.SYMTAB)) && !addTable(file, Section.SYMTAB)) {
      addMiniDebugInfo(file);
    }
    addTable(file, Section.DYNSYM);
    RangeIndex.Builder ranges = new RangeIndex.Builder();
    Architecture architecture = file.architecture();
    boolean arm = architecture != null && architecture.elf().hasMappingSymbols();
    for (int number = 0; number < tables.size(); number++) {
      SymbolTable table = tables.get(number);
      for (int symbol = 0, count = table.count(); symbol < count; symbol++) {
        if (namesAPlace(table, symbol, arm)) {
          long start = table.address(symbol);
          ranges.add(start, start + table.size(symbol), (long) number << 32 | symbol);
        }
      }
    }
    index = ranges.build();
    chosen = new Symbol[index.size()];
  }

  private boolean addTable(ElfFile file, int type) {
    try {
      for (Section section : file.sections()) {
        if (section.type() == type) {
          return tables.add(new SymbolTable(file, section));
        }
      }
      return false;
    } catch (Malformed cut) {
      return false;
    }
  }

  private boolean addMiniDebugInfo(ElfFile file) {
    try {
      ElfFile mini = file.miniDebugInfo();
      return mini != null && addTable(mini, Section.SYMTAB);
    } catch (Malformed damaged) {
      return false;
    }
  }

  private static boolean namesAPlace(SymbolTable table, int symbol, boolean arm) {
    Section section = table.section(symbol);
    int initial = table.initial(symbol);
    if (section == null || !section.isLoaded() || initial == 0) {
      return false;
    }
    return switch (table.type(symbol)) {
      case SymbolTable.FUNC, SymbolTable.IFUNC, SymbolTable.OBJECT -> true;
      // Hidden labels are the marks of build tools. On Arm, $a, $t, $x and $d mark kinds of code.
      case SymbolTable.NOTYPE -> !table.isHidden(symbol) && !(arm && initial == '$');
      default -> false;
    };
  }

  @Nullable Symbol at(long address) {
    int nearest = index.floor(address);
    int around = index.find(address);
    if (nearest == RangeIndex.NONE) {
      return null;
    }
    if (!hasSizedAlias(nearest) && (around == RangeIndex.NONE || !isLocalLabel(nearest))) {
      long end = endOfUnsized(nearest, around);
      if (Long.compareUnsigned(address, end) < 0) {
        return new Symbol(name(nearest), index.start(nearest), end - index.start(nearest));
      }
    }
    return around == RangeIndex.NONE ? null : bestAlias(around, address);
  }

  /**
   * The address of the symbol with this name, or {@link ElfFile#NO_ADDRESS}. It reads every name.
   */
  long addressOf(String name) {
    for (int slot = 0; slot < index.size(); slot++) {
      if (name(slot).equals(name)) {
        return index.start(slot);
      }
    }
    return ElfFile.NO_ADDRESS;
  }

  private boolean hasSizedAlias(int last) {
    for (int slot = last; slot >= 0 && index.start(slot) == index.start(last); slot--) {
      if (index.end(slot) != index.start(slot)) {
        return true;
      }
    }
    return false;
  }

  /** A symbol without a size reaches to the next, within its section and its function. */
  private long endOfUnsized(int slot, int around) {
    Section section = table(slot).section(symbol(slot));
    long end = section == null ? 0 : section.address() + section.size();
    if (slot + 1 < index.size()) {
      end = lower(end, index.start(slot + 1));
    }
    int enclosing = around != RangeIndex.NONE ? around : index.find(index.start(slot));
    return enclosing == RangeIndex.NONE ? end : lower(end, index.end(enclosing));
  }

  private Symbol bestAlias(int last, long address) {
    Symbol known = chosen[last];
    if (known != null) {
      return known;
    }
    long start = index.start(last);
    int best = last;
    boolean haveOneSize = true;
    for (int slot = last - 1; slot >= 0 && index.start(slot) == start; slot--) {
      haveOneSize &= index.end(slot) == index.end(last);
      if (Long.compareUnsigned(address, index.end(slot)) < 0 && compare(slot, best) >= 0) {
        best = slot;
      }
    }
    Symbol symbol = new Symbol(name(best), start, index.end(best) - start);
    chosen[last] = haveOneSize ? symbol : null;
    return symbol;
  }

  /** perf's order: typed, not weak, global, fewer leading underscores, the longer name. */
  private int compare(int one, int other) {
    if (rank(one) != rank(other) || name(one).equals(name(other))) {
      return rank(one) - rank(other);
    }
    String first = Demangler.demangle(name(one), Demangler.Form.NAME);
    String second = Demangler.demangle(name(other), Demangler.Form.NAME);
    int plainer = underscores(second) - underscores(first);
    return plainer != 0 ? plainer : first.length() - second.length();
  }

  private int rank(int slot) {
    int binding = table(slot).binding(symbol(slot));
    int typed = table(slot).type(symbol(slot)) == SymbolTable.NOTYPE ? 0 : 3;
    return typed + (binding == SymbolTable.WEAK ? 0 : binding == SymbolTable.GLOBAL ? 2 : 1);
  }

  private boolean isLocalLabel(int slot) {
    return table(slot).type(symbol(slot)) == SymbolTable.NOTYPE
        && table(slot).binding(symbol(slot)) == SymbolTable.LOCAL;
  }

  private String name(int slot) {
    return table(slot).name(symbol(slot));
  }

  private SymbolTable table(int slot) {
    return tables.get((int) (index.value(slot) >>> 32));
  }

  private int symbol(int slot) {
    return (int) index.value(slot);
  }

  private static int underscores(String name) {
    int count = 0;
    while (name.startsWith("_", count)) {
      count++;
    }
    return count;
  }

  private static long lower(long one, long other) {
    return Long.compareUnsigned(one, other) < 0 ? one : other;
  }
}
