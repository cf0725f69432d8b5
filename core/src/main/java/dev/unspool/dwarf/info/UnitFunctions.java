package dev.unspool.dwarf.info;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import dev.unspool.base.Malformed;
import dev.unspool.base.RangeIndex;
import org.jspecify.annotations.Nullable;

/** What one pass over a unit's entries shows of its functions. */
final class UnitFunctions {
  private static final int NO_CLASS = 0;

  /** Each value is the offset of an entry. */
  final RangeIndex byAddress;

  /** The offsets of the functions that it defines, with or without code. */
  final IntArrayList definitions = new IntArrayList();

  private final Unit unit;

  /** From the offset of a member function that has no line to that of its class. */
  private final IntIntHashMap classes = new IntIntHashMap();

  UnitFunctions(Unit unit) {
    this.unit = unit;
    Ranges ranges = new Ranges(unit.file());
    IntArrayList open = IntArrayList.from(NO_CLASS); // the classes around an entry, by depth
    try {
      // Nothing can be passed over: the functions of a local class lie within its type.
      for (Entry entry = unit.entry(unit.root().offset()); entry.next(); ) {
        open.elementsCount = entry.depth();
        open.add(entry.isClass() ? entry.offset() : NO_CLASS);
        if (entry.tag() != Entry.SUBPROGRAM) {
          continue;
        }
        if (!entry.has(Attribute.DECLARATION)) {
          definitions.add(entry.offset());
        }
        if (entry.hasCode()) {
          ranges.add(entry, entry.offset());
        }
        int owner = open.get(entry.depth() - 1);
        if (owner != NO_CLASS && !entry.has(Attribute.DECL_LINE)) {
          classes.put(entry.offset(), owner);
        }
      }
    } catch (Malformed damaged) {
      unit.file().report(damaged); // The functions before the damage are still true.
    }
    byAddress = ranges.index();
  }

  /** The class of a member function that states no line of its own. */
  @Nullable Entry classOf(Entry member) {
    int owner = classes.getOrDefault(member.offset(), NO_CLASS);
    return owner == NO_CLASS ? null : unit.entry(owner);
  }
}
