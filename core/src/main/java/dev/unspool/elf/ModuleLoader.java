package dev.unspool.elf;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.isa.Architecture;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a kernel module, which is an object file, read like a program linked at address 0. */
final class ModuleLoader {

  private ModuleLoader() {}

  /**
   * Gives addresses as the kernel does: the code that stays loaded comes first, in the file's
   * order. The other sections follow, only to be out of its way.
   */
  static List<Section> layOut(List<Section> sections) {
    List<Section> placed = new ArrayList<>(sections);
    long next = 0;
    for (boolean lasting : new boolean[] {true, false}) {
      for (int i = 0; i < sections.size(); i++) {
        Section section = sections.get(i);
        boolean lastingCode = section.isCode() && !section.name().startsWith(".init");
        if (section.isLoaded() && lastingCode == lasting) {
          long alignment = Math.max(1, section.alignment());
          next = (next + alignment - 1) & -alignment;
          placed.set(i, section.at(next));
          next += section.size();
        }
      }
    }
    return List.copyOf(placed);
  }

  /** A copy of a debug section, with its addresses and its offsets into others filled in. */
  static ByteBuffer relocate(ElfFile file, Section target, ByteBuffer bytes) {
    ByteBuffer copy = ByteBuffer.allocateDirect(bytes.limit()).order(bytes.order());
    copy.put(0, bytes, 0, bytes.limit());
    for (Section section : file.sections()) {
      if (section.holdsRelocations() && file.section(section.info()).equals(target)) {
        Section table = file.section(section.link());
        if (table.isDebugInfo() || file.section(table.link()).isDebugInfo()) {
          throw new Malformed("relocations depend on a section that has to be relocated");
        }
        SymbolTable symbols = new SymbolTable(file, table);
        for (Relocations each = new Relocations(file, section); each.next(); ) {
          apply(each, width(file.architecture(), each.type()), symbols, copy);
        }
      }
    }
    return copy;
  }

  private static void apply(Relocations relocation, int width, SymbolTable symbols, ByteBuffer to) {
    if (width == 0) {
      return;
    }
    if (relocation.symbol() >= symbols.count()) {
      throw new Malformed("a relocation names symbol " + relocation.symbol() + ", which is absent");
    }
    long stored = Cursor.at(to, relocation.offset()).unsigned(width);
    long value =
        symbols.address((int) relocation.symbol())
            + (relocation.hasAddends() ? relocation.addend() : stored);
    if (width == 8) {
      to.putLong((int) relocation.offset(), value);
    } else {
      to.putInt((int) relocation.offset(), (int) value);
    }
  }

  private static int width(@Nullable Architecture architecture, int type) {
    return architecture == null ? 0 : architecture.elf().widthOf(type);
  }
}
