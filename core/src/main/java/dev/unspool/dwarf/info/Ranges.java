package dev.unspool.dwarf.info;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.base.RangeIndex;
import org.jspecify.annotations.Nullable;

/** Gathers the addresses that entries cover into an index. */
final class Ranges {
  /** Entries can share one long list, so a small file could otherwise ask for endless work. */
  private static final int MAX_ITEMS = 1 << 24;

  private static final int END_OF_LIST = 0;
  private static final int BASE_ADDRESSX = 1;
  private static final int STARTX_ENDX = 2;
  private static final int STARTX_LENGTH = 3;
  private static final int OFFSET_PAIR = 4;
  private static final int BASE_ADDRESS = 5;
  private static final int START_END = 6;
  private static final int START_LENGTH = 7;

  private final RangeIndex.Builder found = new RangeIndex.Builder();
  private final DwarfFile file;
  private int items;
  private @Nullable LongArrayList starts;

  Ranges(DwarfFile file) {
    this.file = file;
  }

  /** In the order of the entry's list, which for a function begins with its entry point. */
  static long[] startsOf(Entry entry) {
    Ranges ranges = new Ranges(entry.unit().file());
    LongArrayList starts = new LongArrayList();
    ranges.starts = starts;
    ranges.add(entry, 0);
    return starts.toArray();
  }

  RangeIndex index() {
    return found.build();
  }

  void add(long start, long end, long value) {
    if (++items > MAX_ITEMS) {
      throw new Malformed("there are over " + MAX_ITEMS + " address ranges in one index");
    }
    if (file.isLive(start, end)) {
      found.add(start, end, value);
      if (starts != null) {
        starts.add(start);
      }
    }
  }

  void add(Entry entry, long value) {
    if (entry.has(Attribute.RANGES)) {
      long base = entry.unit().linked().root().address(Attribute.LOW_PC);
      if (entry.unit().encoding().version() < 5) {
        addPairs(entry, base, value);
      } else {
        addList(entry.unit(), list(entry), base, value);
      }
    } else if (entry.has(Attribute.HIGH_PC)) {
      boolean isLength = !Form.isAddress(entry.form(Attribute.HIGH_PC));
      long low = entry.address(Attribute.LOW_PC);
      add(low, (isLength ? low : 0) + entry.address(Attribute.HIGH_PC), value);
    }
  }

  /** Before DWARF 5, a split unit's lists stay in the linked file. */
  private void addPairs(Entry entry, long base, long value) {
    Unit linked = entry.unit().linked();
    boolean split = entry.unit().file().skeleton() != null;
    long offset = split ? linked.root().value(Attribute.GNU_RANGES_BASE) : 0;
    Cursor in =
        linked.file().section(DwarfFile.RANGES).from(offset + entry.value(Attribute.RANGES));
    int size = linked.encoding().addressSize();
    long newBase = -1L >>> (64 - 8 * size);
    while (true) {
      long start = in.unsigned(size);
      long end = in.unsigned(size);
      if (start == 0 && end == 0) {
        return;
      } else if (start == newBase) {
        base = end;
        add(base, base, value);
      } else {
        add(base + start, base + end, value);
      }
    }
  }

  private static Cursor list(Entry entry) {
    Unit unit = entry.unit();
    long offset = entry.value(Attribute.RANGES);
    if (entry.form(Attribute.RANGES) == Form.RNGLISTX) {
      int size = unit.encoding().offsetSize();
      long table =
          unit.root().has(Attribute.RNGLISTS_BASE)
              ? unit.root().value(Attribute.RNGLISTS_BASE)
              : 2L * size + 4; // a split unit's table follows its one header
      offset =
          table
              + unit.file().section(DwarfFile.RNGLISTS).from(table + offset * size).unsigned(size);
    }
    return unit.file().section(DwarfFile.RNGLISTS).from(offset);
  }

  private void addList(Unit unit, Cursor in, long base, long value) {
    int size = unit.encoding().addressSize();
    for (int kind = in.u8(); kind != END_OF_LIST; kind = in.u8()) {
      long start =
          switch (kind) {
            case BASE_ADDRESSX, STARTX_ENDX, STARTX_LENGTH -> unit.indexedAddress(in.uleb());
            case BASE_ADDRESS, START_END, START_LENGTH -> in.unsigned(size);
            case OFFSET_PAIR -> base + in.uleb();
            default -> throw new Malformed("range list entry " + kind + " is unknown");
          };
      long end =
          switch (kind) {
            case STARTX_ENDX -> unit.indexedAddress(in.uleb());
            case START_END -> in.unsigned(size);
            case STARTX_LENGTH, START_LENGTH -> start + in.uleb();
            case OFFSET_PAIR -> base + in.uleb();
            default -> start;
          };
      base = kind == BASE_ADDRESS || kind == BASE_ADDRESSX ? start : base;
      add(start, end, value);
    }
  }
}
