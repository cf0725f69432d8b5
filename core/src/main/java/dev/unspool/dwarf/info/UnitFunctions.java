package dev.unspool.dwarf.info;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import dev.unspool.base.Malformed;
import dev.unspool.base.RangeIndex;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one pass over a unit's entries shows of its functions. */
final class UnitFunctions {
  private static final int NO_CLASS = 0;

  /** The values of {@code DW_AT_language} for the standards of C. */
  private static final Set<Long> C = Set.of(0x01L, 0x02L, 0x0cL, 0x1dL, 0x2cL, 0x3eL);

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
    try {
      readEntries(ranges);
    } catch (Malformed damaged) {
      unit.file().report(damaged); // The functions before the damage are still true.
    }
    byAddress = ranges.index();
  }

  private void readEntries(Ranges ranges) {
    // Most entries describe types. Only in C can no function lie within one.
    boolean skipsTypes = C.contains(unit.root().value(Attribute.LANGUAGE));
    int[] open = new int[16]; // the classes around an entry, by depth
    Entry entry = unit.entry(unit.root().offset());
    while ((skipsTypes && entry.isCompoundType()) ? entry.nextSibling() : entry.next()) {
      int depth = entry.depth();
      open = depth < open.length ? open : Arrays.copyOf(open, 2 * depth);
      open[depth] = entry.isClass() ? entry.offset() : NO_CLASS;
      if (entry.tag() == Entry.SUBPROGRAM) {
        add(entry, open[depth - 1], ranges);
      }
    }
  }

  private void add(Entry function, int owner, Ranges ranges) {
    if (!function.has(Attribute.DECLARATION)) {
      definitions.add(function.offset());
    }
    if (function.hasCode()) {
      ranges.add(function, function.offset());
    }
    if (owner != NO_CLASS && !function.has(Attribute.DECL_LINE)) {
      classes.put(function.offset(), owner);
    }
  }

  /** The class of a member function that states no line of its own. */
  @Nullable Entry classOf(Entry member) {
    int owner = classes.getOrDefault(member.offset(), NO_CLASS);
    return owner == NO_CLASS ? null : unit.entry(owner);
  }
}
