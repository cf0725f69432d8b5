package dev.unspool.dwarf.info;

import dev.unspool.base.Lazy;
import dev.unspool.base.Malformed;
import dev.unspool.base.RangeIndex;
import dev.unspool.stack.SourceFrame;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Answers for the addresses of one unit. It parses its functions, then only those that are hit.
 * Threads may work in it at once, since one unit may be most of a program.
 */
final class UnitCode {
  private static final String LTO_UNIT = "<artificial>";

  private static final int ASSEMBLY = 0x8001;

  private final Unit unit;
  private final Lazy<LineTable> lines;
  private @Nullable Set<String> defined;

  UnitCode(Unit unit) {
    this.unit = unit;
    lines = new Lazy<>(() -> new LineTable(unit.linked()));
  }

  List<SourceFrame> inlines(long address) {
    List<SourceFrame> frames = new ArrayList<>();
    for (Scope scope = innermost(address); scope != null; scope = scope.caller) {
      frames.add(scope.frame(null, 0, 0));
    }
    return frames;
  }

  List<SourceFrame> statementsAt(long address) {
    return lines.get().statementsAt(address);
  }

  List<SourceFrame> source(long address) {
    SourceFrame row = lines.get().at(address);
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
          scope.caller.frame(
              unit.sourceFile(scope.callFile), scope.callLine, scope.callDiscriminator));
    }
    return frames;
  }

  List<SourceFrame> sourceWithStarts(long address) {
    List<SourceFrame> frames = source(address);
    int level = 0;
    for (Scope scope = innermost(address); scope != null; scope = scope.caller, level++) {
      int line = scope.entryLine(lines.get());
      if (line != 0) {
        frames.set(level, frames.get(level).startingAt(line));
      }
    }
    return frames;
  }

  long[] partStarts(long address) {
    try {
      Entry function = unit.functionsFor(address).entryAt(address);
      return function == null ? new long[0] : Ranges.startsOf(function);
    } catch (Malformed damaged) {
      return new long[0];
    }
  }

  /** All of its functions that claim an address. */
  List<String> functionsAt(long address) {
    List<String> names = new ArrayList<>();
    RangeIndex functions = unit.functions().byAddress;
    for (int slot = functions.find(address);
        slot != RangeIndex.NONE;
        slot = functions.findBefore(slot, address)) {
      addName(functions.value(slot), names);
    }
    return names;
  }

  /** With or without code. Link-time optimisation leaves some in other units, so then it may. */
  synchronized boolean mayDefine(String function) {
    if (defined == null) {
      defined = new HashSet<>();
      for (int offset : unit.functions().definitions.toArray()) {
        addName(offset, defined);
      }
    }
    return defined.contains(function) || LTO_UNIT.equals(name());
  }

  /** That of its main source file. */
  @Nullable String name() {
    return unit.root().string(Attribute.NAME);
  }

  /** An assembler describes each alias as a function, so its word counts for nothing. */
  private void addName(long offset, Collection<String> names) {
    String name = Declaration.read(unit, (int) offset).name();
    if (name != null && unit.root().value(Attribute.LANGUAGE) != ASSEMBLY) {
      names.add(name);
    }
  }

  private @Nullable Scope innermost(long address) {
    return unit.functionsFor(address).scopeAt(address);
  }
}
