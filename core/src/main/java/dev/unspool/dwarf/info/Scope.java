package dev.unspool.dwarf.info;

import dev.unspool.base.Malformed;
import dev.unspool.stack.Definition;
import dev.unspool.stack.SourceFrame;
import org.jspecify.annotations.Nullable;

/** A function, or a call that was inlined into one. */
final class Scope {
  /** A name is up to three references away. More than this can only be a cycle. */
  private static final int MAX_REFERENCES = 16;

  /** The scope that this one was inlined into. */
  final @Nullable Scope caller;

  final int depth;
  final long callFile;
  final int callLine;
  final int callDiscriminator;

  private final Unit unit;
  private final int offset;
  private boolean named;
  private @Nullable String name;
  private int functionLine;
  private boolean lacksLine;
  private @Nullable Definition definition;

  Scope(Entry entry, @Nullable Scope caller) {
    this.caller = caller;
    unit = entry.unit();
    offset = entry.offset();
    depth = entry.depth();
    callFile = entry.has(Attribute.CALL_FILE) ? entry.value(Attribute.CALL_FILE) : -1;
    callLine = (int) entry.value(Attribute.CALL_LINE);
    callDiscriminator = (int) entry.value(Attribute.DISCRIMINATOR);
  }

  SourceFrame frame(@Nullable String file, int line, int discriminator) {
    if (!named) {
      named = true;
      try {
        readName();
      } catch (Malformed brokenReference) {
        unit.file().report(brokenReference); // The frame stays, with what was learnt on the way.
      }
    }
    return new SourceFrame(name, file, line, discriminator, functionLine, definition);
  }

  /**
   * The line at its entry, if the compiler made it and states none; else 0. It follows {@link
   * #frame}.
   */
  int entryLine(LineTable lines) {
    if (!lacksLine) {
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

  /** Code refers to its abstract function, and that to its declaration. Any may hold a name. */
  private void readName() {
    Entry entry = unit.entry(offset);
    boolean hasLinkageName = false;
    boolean isExternal = false;
    Entry withFile = null;
    for (int step = 0; entry != null && step < MAX_REFERENCES; step++) {
      String linkageName = hasLinkageName ? null : entry.string(Attribute.LINKAGE_NAME);
      hasLinkageName |= linkageName != null;
      name = linkageName != null ? linkageName : name != null ? name : entry.string(Attribute.NAME);
      functionLine = functionLine != 0 ? functionLine : (int) entry.value(Attribute.DECL_LINE);
      isExternal |= entry.value(Attribute.EXTERNAL) != 0;
      withFile = withFile == null && entry.has(Attribute.DECL_FILE) ? entry : withFile;
      if (hasLinkageName && functionLine != 0 && isExternal) {
        break;
      }
      boolean isInstance = entry.has(Attribute.ABSTRACT_ORIGIN);
      if (functionLine == 0 && !isInstance && !entry.has(Attribute.SPECIFICATION)) {
        // GCC gives no line to a lambda or an implicit member, which start where their class does.
        lacksLine = entry.has(Attribute.ARTIFICIAL);
        Entry owner = entry.unit().functions().classOf(entry);
        functionLine = owner == null ? 0 : (int) owner.value(Attribute.DECL_LINE);
        withFile = owner != null && owner.has(Attribute.DECL_FILE) ? owner : withFile;
      }
      entry = entry.follow(isInstance ? Attribute.ABSTRACT_ORIGIN : Attribute.SPECIFICATION);
    }
    definition =
        isExternal
            ? Definition.EXTERNAL
            : withFile == null
                ? null
                : new Definition(
                    new FileReference(withFile.unit(), withFile.value(Attribute.DECL_FILE)));
  }
}
