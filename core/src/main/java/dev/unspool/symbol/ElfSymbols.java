package dev.unspool.symbol;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.procedures.LongLongProcedure;
import dev.unspool.base.Extent;
import dev.unspool.base.Malformed;
import dev.unspool.base.RangeIndex;
import dev.unspool.base.Text;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.elf.Section;
import dev.unspool.elf.SymbolTable;
import dev.unspool.isa.Architecture;
import dev.unspool.symbol.demangle.Demangler;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The symbol tables of an image, by virtual address. Loading only sorts addresses: names are read,
 * and aliases weighed, when an address is asked for.
 */
final class ElfSymbols {
  /** One of the symbols at an address. {@code file} is as a {@link Symbol} has it. */
  record Alias(String name, @Nullable String file, boolean isWeak) {}

  private final @Nullable FunctionBounds bounds;

  /** The first table's symbols that name a source file. Its local symbols follow each. */
  private final IntArrayList files = new IntArrayList();

  private boolean hasLocalCode;
  private final Map<Integer, Symbol> labels = new ConcurrentHashMap<>(); // by slot
  private final List<SymbolTable> tables = new ArrayList<>();
  private final RangeIndex index; // each value is a table's number, then a symbol's
  private final @Nullable Symbol[] chosen; // by slot; at worst two threads make the same one

  ElfSymbols(Image image, @Nullable FunctionBounds bounds) {
    this.bounds = bounds;
    ElfFile file = image.file();
    ElfFile debug = image.debugFile();
    if (!(debug != null && addTable(debug, Section.SYMTAB)) && !addTable(file, Section.SYMTAB)) {
      addMiniDebugInfo(file);
    }
    addTable(file, Section.DYNSYM);
    int count = 0;
    for (SymbolTable table : tables) {
      count += table.count();
    }
    RangeIndex.Builder ranges = new RangeIndex.Builder(count);
    Architecture architecture = file.architecture();
    boolean arm = architecture != null && architecture.elf().hasMappingSymbols();
    for (int number = 0; number < tables.size(); number++) {
      addSymbols(number, arm, ranges);
    }
    index = ranges.build();
    chosen = new Symbol[index.size()];
  }

  private void addSymbols(int number, boolean arm, RangeIndex.Builder ranges) {
    SymbolTable table = tables.get(number);
    for (int symbol = 0, count = table.count(); symbol < count; symbol++) {
      addSymbol(table, (long) number << 32 | symbol, arm, ranges);
    }
  }

  /** A method of its own, since a loop is compiled much later than what it calls. */
  private void addSymbol(SymbolTable table, long value, boolean arm, RangeIndex.Builder ranges) {
    int symbol = (int) value;
    int type = table.type(symbol);
    Section section = table.section(symbol);
    if (section != null && section.isLoaded() && namesAPlace(table, symbol, type, arm)) {
      long start = table.address(symbol);
      ranges.add(start, start + table.size(symbol), value);
      if (!hasLocalCode && type != SymbolTable.OBJECT && section.isCode()) {
        hasLocalCode = table.binding(symbol) == SymbolTable.LOCAL;
      }
    } else if (type == SymbolTable.FILE && value == symbol) {
      files.add(symbol);
    }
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

  private static boolean namesAPlace(SymbolTable table, int symbol, int type, boolean arm) {
    int initial = table.initial(symbol);
    return initial != 0
        && switch (type) {
          case SymbolTable.FUNC, SymbolTable.IFUNC, SymbolTable.OBJECT -> true;
          // Hidden labels are the marks of build tools.
          // On Arm, $a, $t, $x and $d mark kinds of code.
          case SymbolTable.NOTYPE -> !table.isHidden(symbol) && !(arm && initial == '$');
          default -> false;
        };
  }

  @Nullable Symbol at(long address) {
    int nearest = index.floor(address);
    int around = index.findBefore(nearest + 1, address);
    if (nearest == RangeIndex.NONE) {
      return null;
    }
    if (!hasSizedAlias(nearest) && (around == RangeIndex.NONE || !isLocalLabel(nearest))) {
      Symbol label = label(nearest);
      if (label.contains(address)) {
        return label;
      }
    }
    return around == RangeIndex.NONE ? null : bestAlias(around, address);
  }

  /** The stretch around an address without a symbol that no symbol has a part of. */
  Extent gapAround(long address) {
    int last = index.floor(address);
    Symbol before = last == RangeIndex.NONE ? null : at(index.start(last));
    long end = last + 1 < index.size() ? index.start(last + 1) : -1;
    return new Extent(before == null ? 0 : Math.min(address, before.start() + before.size()), end);
  }

  /**
   * The functions with the start and size of this one, the likeliest first; none if it is alone.
   */
  List<Alias> aliases(Symbol function) {
    int last = index.floor(function.start());
    if (last < 1 || index.start(last - 1) != function.start()) {
      return List.of();
    }
    List<Integer> slots = new ArrayList<>();
    for (int slot = last; slot >= 0 && index.start(slot) == function.start(); slot--) {
      if (isFunction(slot) && index.end(slot) - index.start(slot) == function.size()) {
        slots.addFirst(slot);
      }
    }
    if (slots.size() < 2) {
      return List.of();
    }
    slots.sort((a, b) -> rank(b) - rank(a));
    List<Alias> aliases = new ArrayList<>();
    for (int slot : slots) {
      aliases.add(
          new Alias(name(slot), file(slot), table(slot).binding(symbol(slot)) == SymbolTable.WEAK));
    }
    return aliases;
  }

  /** The starts and sizes of the functions that are no longer than this. */
  void forEachUpTo(int size, LongLongProcedure action) {
    for (int slot = 0; slot < index.size(); slot++) {
      long own = index.end(slot) - index.start(slot);
      if (own > 0 && own <= size && isFunction(slot)) {
        action.apply(index.start(slot), own);
      }
    }
  }

  /** Those that were compiled into the file, without their folders. */
  List<String> sourceFiles() {
    List<String> names = new ArrayList<>();
    for (int symbol : files.toArray()) {
      names.add(Text.baseName(tables.getFirst().name(symbol)));
    }
    return names;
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

  /** A symbol without a size reaches at most to the next, within its section and its function. */
  private Symbol label(int slot) {
    Symbol known = labels.get(slot);
    if (known != null) {
      return known;
    }
    long start = index.start(slot);
    Section section = Objects.requireNonNull(table(slot).section(symbol(slot)));
    long end = section.address() + section.size();
    if (slot + 1 < index.size()) {
      end = lower(end, index.start(slot + 1));
    }
    int enclosing = index.find(start);
    if (enclosing != RangeIndex.NONE) {
      end = lower(end, index.end(enclosing));
    } else if (bounds != null && section.isCode()) {
      end = bounds.endOfLabel(start, end, !hasLocalCode);
    }
    Symbol label =
        new Symbol(name(slot), start, lower(start, end) == end ? 0 : end - start, file(slot));
    labels.put(slot, label);
    return label;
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
    Symbol symbol = new Symbol(name(best), start, index.end(best) - start, file(best));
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

  private boolean isFunction(int slot) {
    return table(slot).type(symbol(slot)) == SymbolTable.FUNC;
  }

  /**
   * A linker makes hidden symbols local too. GNU ld lists those last, under a file without a name.
   */
  private @Nullable String file(int slot) {
    if (table(slot).binding(symbol(slot)) != SymbolTable.LOCAL
        || table(slot).isHidden(symbol(slot))) {
      return null;
    }
    int before = -Arrays.binarySearch(files.buffer, 0, files.size(), symbol(slot)) - 2;
    String file = before < 0 ? "" : tables.getFirst().name(files.get(before));
    return file.isEmpty() && before >= 0 && before == files.size() - 1 ? null : file;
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
