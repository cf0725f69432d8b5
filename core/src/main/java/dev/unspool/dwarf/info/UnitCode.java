package dev.unspool.dwarf.info;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.base.RangeIndex;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers for the addresses of one unit. It parses its functions, then only those that are hit. */
final class UnitCode {
  private final Unit unit;
  private final Unit linked;
  private final RangeIndex functions; // each value is the offset of an entry
  private final LongObjectHashMap<InlineTree> trees = new LongObjectHashMap<>();
  private @Nullable LineTable lines;

  UnitCode(Unit unit) {
    this.unit = unit;
    linked = unit.linked();
    functions = unit.functions().byAddress;
  }

  synchronized List<SourceFrame> inlines(long address) {
    List<SourceFrame> frames = new ArrayList<>();
    for (Scope scope = innermost(address); scope != null; scope = scope.caller) {
      frames.add(scope.frame(null, 0, 0));
    }
    return frames;
  }

  synchronized List<SourceFrame> source(long address) {
    if (lines == null) {
      lines = new LineTable(linked);
    }
    SourceFrame row = lines.at(address);
    Scope scope = innermost(address);
    if (scope == null) {
      return row == null ? List.of() : List.of(row);
    }
    List<SourceFrame> frames = new ArrayList<>();
    frames.add(
        row == null
            ? scope.frame(null, 0, 0)
            : scope.frame(row.file(), row.line(), row.discriminator()));
    for (; scope.caller != null; scope = scope.caller) {
      frames.add(
          scope.caller.frame(lines.file(scope.callFile), scope.callLine, scope.callDiscriminator));
    }
    return frames;
  }

  private @Nullable Scope innermost(long address) {
    int slot = functions.findHighest(address);
    if (slot == RangeIndex.NONE) {
      return null;
    }
    long offset = functions.value(slot);
    InlineTree tree = trees.get(offset);
    if (tree == null) {
      tree = new InlineTree(unit.entry(offset));
      trees.put(offset, tree);
    }
    return tree.at(address);
  }
}
