package dev.unspool.dwarf.info;

import dev.unspool.base.Malformed;
import dev.unspool.stack.Definition;
import org.jspecify.annotations.Nullable;

/**
 * What the entries of a function say of it. All of its inlined copies in a unit share this.
 *
 * @param line 0 if unknown
 * @param lacksLine the compiler made the function, and states no line for it
 */
record Declaration(
    @Nullable String name, int line, boolean lacksLine, @Nullable Definition definition) {
  /** A name is up to three references away. More than this can only be a cycle. */
  private static final int MAX_REFERENCES = 16;

  /** The offset of the first entry that says anything of the function of this one, in its unit. */
  static int offsetFor(Entry entry) {
    boolean onlyRefers =
        Form.isUnitReference(entry.form(Attribute.ABSTRACT_ORIGIN))
            && !entry.has(Attribute.NAME)
            && !entry.has(Attribute.LINKAGE_NAME)
            && !entry.has(Attribute.DECL_LINE)
            && !entry.has(Attribute.DECL_FILE)
            && !entry.has(Attribute.EXTERNAL);
    long origin = entry.value(Attribute.ABSTRACT_ORIGIN);
    return onlyRefers && origin == (int) origin ? (int) origin : entry.offset();
  }

  /** Code refers to its abstract function, and that to its declaration. Any may hold a name. */
  static Declaration read(Unit unit, int offset) {
    String name = null;
    int line = 0;
    boolean lacksLine = false;
    boolean hasLinkageName = false;
    boolean isExternal = false;
    Entry withFile = null;
    try {
      Entry entry = unit.entry(offset);
      for (int step = 0; entry != null && step < MAX_REFERENCES; step++) {
        String linkageName = hasLinkageName ? null : entry.string(Attribute.LINKAGE_NAME);
        hasLinkageName |= linkageName != null;
        name =
            linkageName != null ? linkageName : name != null ? name : entry.string(Attribute.NAME);
        line = line != 0 ? line : (int) entry.value(Attribute.DECL_LINE);
        isExternal |= entry.value(Attribute.EXTERNAL) != 0;
        withFile = withFile == null && entry.has(Attribute.DECL_FILE) ? entry : withFile;
        if (hasLinkageName && line != 0 && isExternal) {
          break;
        }
        boolean isInstance = entry.has(Attribute.ABSTRACT_ORIGIN);
        if (line == 0 && !isInstance && !entry.has(Attribute.SPECIFICATION)) {
          // GCC gives no line to a lambda or an implicit member: they start at their class.
          lacksLine = entry.has(Attribute.ARTIFICIAL);
          Entry owner = entry.unit().functions().classOf(entry);
          line = owner == null ? 0 : (int) owner.value(Attribute.DECL_LINE);
          withFile = owner != null && owner.has(Attribute.DECL_FILE) ? owner : withFile;
        }
        entry = entry.follow(isInstance ? Attribute.ABSTRACT_ORIGIN : Attribute.SPECIFICATION);
      }
      return new Declaration(
          name, line, lacksLine, isExternal ? Definition.EXTERNAL : placeOf(withFile));
    } catch (Malformed brokenReference) {
      unit.file().report(brokenReference); // The frame stays, with what was learnt on the way.
      return new Declaration(name, line, lacksLine, null);
    }
  }

  private static @Nullable Definition placeOf(@Nullable Entry entry) {
    return entry == null
        ? null
        : new Definition(new FileReference(entry.unit(), entry.value(Attribute.DECL_FILE)));
  }
}
