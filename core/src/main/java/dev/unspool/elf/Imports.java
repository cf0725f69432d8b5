package dev.unspool.elf;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.base.Cursor;
import dev.unspool.base.Extent;
import dev.unspool.base.Malformed;
import dev.unspool.base.RangeIndex;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.StubReader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * The functions that a file reaches through its global offset table (GOT), and the stubs of its
 * procedure linkage table (PLT). Linkers differ in the size and order of their stubs, so each is
 * followed to the slot that it jumps through, and known by the relocation that fills that slot.
 */
public final class Imports {
  private static final int DT_PLTGOT = 3;

  /** What a slot will point at. */
  public sealed interface Target {}

  public record Named(SymbolTable table, int symbol) implements Target {
    public String name() {
      return table.name(symbol);
    }
  }

  /** An ifunc: its resolver chooses the code when the program starts. */
  public record Resolved(long resolver) implements Target {}

  public record Stub(Extent extent, Target target) {}

  private final ElfFile file;
  private final LongObjectHashMap<Target> targets = new LongObjectHashMap<>();
  private final RangeIndex stubs; // each value is a slot

  public Imports(ElfFile file) {
    this.file = file;
    RangeIndex.Builder found = new RangeIndex.Builder();
    Architecture architecture = file.architecture();
    try {
      if (architecture != null) {
        StubReader reader =
            architecture.stubReader(globalOffsetTable(), readRelocations(architecture));
        for (Section section : file.sections()) {
          if (section.holdsStubs()) {
            scan(section, reader, found);
          }
        }
      }
    } catch (Malformed cut) {
      // The stubs that were found before the damage still serve.
    }
    stubs = found.build();
  }

  public @Nullable Stub stubAt(long address) {
    int stub = stubs.find(address);
    return stub == RangeIndex.NONE
        ? null
        : new Stub(new Extent(stubs.start(stub), stubs.end(stub)), targets.get(stubs.value(stub)));
  }

  /** Null outside the GOT: a function pointer among the data can change. */
  public @Nullable Target inSlot(long address) {
    for (Section section : file.sections()) {
      if (section.contains(address) && section.name().startsWith(".got")) {
        return targets.get(address);
      }
    }
    return null;
  }

  private void scan(Section section, StubReader reader, RangeIndex.Builder found) {
    // Instructions are little-endian, whatever the data's order.
    ByteBuffer code = file.bytes(section).duplicate().order(ByteOrder.LITTLE_ENDIAN);
    long open = StubReader.NO_SLOT;
    int start = 0;
    for (int offset = 0; offset < code.limit() + reader.alignment(); offset += reader.alignment()) {
      long slot = slotOf(reader, code, section.address(), offset);
      if (offset >= code.limit() || (slot != open && targets.containsKey(slot))) {
        if (open != StubReader.NO_SLOT) {
          long end = Math.min(offset, start + reader.longestStub());
          found.add(section.address() + start, section.address() + end, open);
        }
        open = slot;
        start = offset;
      }
    }
  }

  private long slotOf(StubReader reader, ByteBuffer code, long base, int offset) {
    try {
      long slot = reader.slot(Cursor.at(code, offset), base);
      return file.wordSize() == 4 && slot != StubReader.NO_SLOT ? slot & 0xffffffffL : slot;
    } catch (Malformed endOfSection) {
      return StubReader.NO_SLOT;
    }
  }

  /** Fills {@link #targets}, and gives the slots of the PLT's own relocations. */
  private long[] readRelocations(Architecture architecture) {
    LongArrayList lazySlots = new LongArrayList();
    for (Section section : file.sections()) {
      if (section.holdsRelocations() && section.isLoaded()) {
        Section linked = file.section(section.link());
        SymbolTable table = linked.type() == Section.DYNSYM ? new SymbolTable(file, linked) : null;
        boolean lazy = section.name().endsWith(".plt");
        for (Relocations each = new Relocations(file, section); each.next(); ) {
          if (table != null && each.symbol() != 0 && each.symbol() < table.count()) {
            targets.put(each.offset(), new Named(table, (int) each.symbol()));
          } else if (each.type() == architecture.elf().indirect()) {
            long resolver = each.hasAddends() ? each.addend() : wordAt(each.offset());
            targets.put(each.offset(), new Resolved(resolver & ~architecture.modeBit()));
          }
          if (lazy) {
            lazySlots.add(each.offset());
          }
        }
      }
    }
    return lazySlots.toArray();
  }

  private long wordAt(long address) {
    Segment segment = file.segmentAt(address);
    return segment == null
        ? 0
        : Cursor.at(file.bytes(segment), address - segment.address()).unsigned(file.wordSize());
  }

  private long globalOffsetTable() {
    int word = file.wordSize();
    for (Cursor in = new Cursor(file.bytes(".dynamic")); in.remaining() >= 2 * word; ) {
      long tag = in.unsigned(word);
      long value = in.unsigned(word);
      if (tag == DT_PLTGOT) {
        return value;
      }
    }
    Section table = file.section(".got.plt");
    table = table != null ? table : file.section(".got");
    return table == null ? 0 : table.address();
  }
}
