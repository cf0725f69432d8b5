package dev.unspool.symbol;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.base.RangeIndex;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Relocations;
import dev.unspool.elf.Section;
import dev.unspool.elf.Segment;
import dev.unspool.elf.SymbolTable;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Names stubs {@code function@plt}. Linkers differ in the size and order of their stubs, so each is
 * followed to the slot that it jumps through, and named after the relocation that fills that slot.
 */
final class PltStubs {
  private static final int R_386_IRELATIVE = 42;
  private static final int R_X86_64_IRELATIVE = 37;
  private static final int R_ARM_IRELATIVE = 160;
  private static final int R_AARCH64_IRELATIVE = 1032;

  private sealed interface Target {}

  private record Imported(SymbolTable table, int symbol) implements Target {}

  /** An indirect function: its resolver chooses the code when the program starts. */
  private record Resolved(long resolver) implements Target {}

  private final ElfFile file;
  private final ElfSymbols symbols;
  private final LongObjectHashMap<Target> targets = new LongObjectHashMap<>();
  private final RangeIndex stubs; // each value is a slot

  PltStubs(ElfFile file, ElfSymbols symbols) {
    this.file = file;
    this.symbols = symbols;
    RangeIndex.Builder found = new RangeIndex.Builder();
    try {
      StubCode reader = new StubCode(file, readRelocations());
      for (Section section : file.sections()) {
        if (holdsStubs(section)) {
          scan(section, reader, found);
        }
      }
    } catch (Malformed cut) {
      // The stubs that were found before the damage keep their names.
    }
    stubs = found.build();
  }

  static boolean holdsStubs(Section section) {
    return section.isCode()
        && section.type() == Section.PROGBITS
        && (section.name().startsWith(".plt") || section.name().equals(".iplt"));
  }

  @Nullable Symbol at(long address) {
    int stub = stubs.find(address);
    if (stub == RangeIndex.NONE) {
      return null;
    }
    // A switch over types would generate a class the first time that it ran.
    Target target = targets.get(stubs.value(stub));
    String name =
        target instanceof Imported imported
            ? imported.table().name(imported.symbol())
            : resolverName(((Resolved) target).resolver());
    return new Symbol(name + "@plt", stubs.start(stub), stubs.end(stub) - stubs.start(stub));
  }

  private String resolverName(long resolver) {
    Symbol symbol = symbols.at(file.machine() == ElfFile.EM_ARM ? resolver & ~1 : resolver);
    return symbol != null ? symbol.name() : "*ABS*+0x" + Long.toHexString(resolver);
  }

  private void scan(Section section, StubCode reader, RangeIndex.Builder found) {
    ByteBuffer code = reader.code(section);
    long open = StubCode.NO_SLOT;
    int start = 0;
    for (int offset = 0; offset < code.limit() + reader.alignment(); offset += reader.alignment()) {
      long slot = reader.slot(section, code, offset);
      if (offset >= code.limit() || (slot != open && targets.containsKey(slot))) {
        if (open != StubCode.NO_SLOT) {
          long end = Math.min(offset, start + reader.longestStub());
          found.add(section.address() + start, section.address() + end, open);
        }
        open = slot;
        start = offset;
      }
    }
  }

  /** Fills {@link #targets}, and gives the slots of the PLT's own relocations. */
  private long[] readRelocations() {
    LongArrayList lazySlots = new LongArrayList();
    for (Section section : file.sections()) {
      if (section.holdsRelocations() && section.isLoaded()) {
        Section linked = file.section(section.link());
        SymbolTable table = linked.type() == Section.DYNSYM ? new SymbolTable(file, linked) : null;
        boolean lazy = section.name().endsWith(".plt");
        for (Relocations each = new Relocations(file, section); each.next(); ) {
          if (table != null && each.symbol() != 0 && each.symbol() < table.count()) {
            targets.put(each.offset(), new Imported(table, (int) each.symbol()));
          } else if (each.type() == indirectType()) {
            long resolver = each.hasAddends() ? each.addend() : wordAt(each.offset());
            targets.put(each.offset(), new Resolved(resolver));
          }
          if (lazy) {
            lazySlots.add(each.offset());
          }
        }
      }
    }
    return lazySlots.toArray();
  }

  private int indirectType() {
    return switch (file.machine()) {
      case ElfFile.EM_386 -> R_386_IRELATIVE;
      case ElfFile.EM_ARM -> R_ARM_IRELATIVE;
      case ElfFile.EM_AARCH64 -> R_AARCH64_IRELATIVE;
      default -> R_X86_64_IRELATIVE;
    };
  }

  private long wordAt(long address) {
    Segment segment = file.segmentAt(address);
    return segment == null
        ? 0
        : Cursor.at(file.bytes(segment), address - segment.address()).unsigned(file.wordSize());
  }
}
