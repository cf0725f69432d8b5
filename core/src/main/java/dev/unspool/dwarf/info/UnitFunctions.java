package dev.unspool.dwarf.info;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import dev.unspool.base.Malformed;
import dev.unspool.base.RangeIndex;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What one pass over a unit's entries shows of its functions. */
final class UnitFunctions {
  enum Pass {
    /**
     * It leaves out what lies within types and functions, where the compiler says how far that
     * reaches. Those are most entries, but few functions: nested ones, and a local class's.
     */
    OUTER,
    ALL
  }

  private static final int NO_CLASS = 0;

  /** Each value is the offset of an entry. */
  final RangeIndex byAddress;

  /** The offsets of the functions that it defines, with or without code. */
  final IntArrayList definitions = new IntArrayList();

  private final Unit unit;
  private final @Nullable InlineTree[] trees; // by slot; at worst two threads make the same one

  /** From the offset of a member function that has no line to that of its class. */
  private final IntIntHashMap classes = new IntIntHashMap();

  private boolean isComplete = true;

  UnitFunctions(Unit unit, Pass pass) {
    this.unit = unit;
    Ranges ranges = new Ranges(unit.file());
    try {
      readEntries(pass, ranges);
    } catch (Malformed damaged) {
      unit.file().report(damaged); // The functions before the damage are still true.
    }
    byAddress = ranges.index();
    trees = new InlineTree[byAddress.size()];
  }

  private void readEntries(Pass pass, Ranges ranges) {
    int[] open = new int[16]; // the classes around an entry, by depth
    Entry entry = unit.entry(unit.root().offset());
    for (boolean skips = false; skips ? entry.nextSibling() : entry.next(); ) {
      int depth = entry.depth();
      open = depth < open.length ? open : Arrays.copyOf(open, 2 * depth);
      open[depth] = entry.isClass() ? entry.offset() : NO_CLASS;
      if (entry.tag() == Entry.SUBPROGRAM) {
        add(entry, open[depth - 1], ranges);
      }
      skips = pass == Pass.OUTER && entry.knowsSibling() && !entry.isNamespace();
      isComplete &= !skips;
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

  /** Whether no entry was left out. */
  boolean isComplete() {
    return isComplete;
  }

  /** The function that has an address. */
  @Nullable Entry entryAt(long address) {
    int slot = byAddress.findHighest(address);
    return slot == RangeIndex.NONE ? null : unit.entry(byAddress.value(slot));
  }

  /** The innermost inlined call at an address, or else its function. */
  @Nullable Scope scopeAt(long address) {
    int slot = byAddress.findHighest(address);
    if (slot == RangeIndex.NONE) {
      return null;
    }
    InlineTree tree = trees[slot];
    if (tree == null) {
      tree = new InlineTree(unit.entry(byAddress.value(slot)));
      trees[slot] = tree;
    }
    return tree.at(address);
  }

  /** The class of a member function that states no line of its own. */
  @Nullable Entry classOf(Entry member) {
    int owner = classes.getOrDefault(member.offset(), NO_CLASS);
    return owner == NO_CLASS ? null : unit.entry(owner);
  }
}
