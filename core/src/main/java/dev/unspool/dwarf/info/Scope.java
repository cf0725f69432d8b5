package dev.unspool.dwarf.info;

import dev.unspool.base.Malformed;
import dev.unspool.stack.SourceFrame;
import org.jspecify.annotations.Nullable;

/** A function, or a call that was inlined into one. */
final class Scope {
  /** The scope that this one was inlined into. */
  final @Nullable Scope caller;

  final int depth;
  final long callFile;
  final int callLine;
  final int callDiscriminator;

  private final Unit unit;
  private final int offset;
  private final int declaredAt;
  private @Nullable Declaration declaration; // threads may race, and get the same

  Scope(Entry entry, @Nullable Scope caller) {
    this.caller = caller;
    unit = entry.unit();
    offset = entry.offset();
    declaredAt = Declaration.offsetFor(entry);
    depth = entry.depth();
    callFile = entry.has(Attribute.CALL_FILE) ? entry.value(Attribute.CALL_FILE) : -1;
    callLine = (int) entry.value(Attribute.CALL_LINE);
    callDiscriminator = (int) entry.value(Attribute.DISCRIMINATOR);
  }

  SourceFrame frame(@Nullable String file, int line, int discriminator) {
    Declaration function = declaration();
    return new SourceFrame(
        function.name(), file, line, discriminator, function.line(), function.definition());
  }

  private Declaration declaration() {
    Declaration known = declaration;
    if (known == null) {
      known = unit.declaration(declaredAt);
      declaration = known;
    }
    return known;
  }

  /** The line at its entry, if the compiler made it and states none; else 0. */
  int entryLine(LineTable lines) {
    if (!declaration().lacksLine()) {
      return 0;
    }
    try {
      Entry entry = unit.entry(offset);
      if (caller != null) {
        return entry.has(Attribute.ENTRY_VIEW)
            ? lines.lineOfView(entry.address(Attribute.ENTRY_PC), entry.value(Attribute.ENTRY_VIEW))
            : 0;
      }
      long[] starts = Ranges.startsOf(entry);
      return starts.length == 0 ? 0 : lines.lineOfView(starts[0], 0);
    } catch (Malformed damaged) {
      return 0;
    }
  }
}
