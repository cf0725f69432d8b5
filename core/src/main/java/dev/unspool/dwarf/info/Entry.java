package dev.unspool.dwarf.info;

import dev.unspool.base.Cursor;
import org.jspecify.annotations.Nullable;

/**
 * A debugging information entry, and a cursor over those that follow it. Values are decoded only
 * for an entry that is asked for one.
 */
final class Entry {
  static final int INLINED_SUBROUTINE = 0x1d;
  static final int SUBPROGRAM = 0x2e;
  private static final int CLASS = 0x02;
  private static final int STRUCTURE = 0x13;
  private static final int MODULE = 0x1e;
  private static final int NAMESPACE = 0x39;

  private static final int OP_CONST4U = 0x0c;
  private static final int OP_PLUS = 0x22;
  private static final int OP_ADDRX = 0xa1;

  private final Unit unit;
  private final Cursor in;
  private final Abbreviations abbreviations;
  private final long[] values = new long[Attribute.COUNT];
  private final int[] forms = new int[Attribute.COUNT];
  private Abbreviation layout;
  private int offset;
  private int depth;
  private boolean decoded;

  Entry(Unit unit, Cursor in, Abbreviations abbreviations) {
    this.unit = unit;
    this.in = in;
    this.abbreviations = abbreviations;
    offset = in.position();
    layout = abbreviations.get(in.uleb());
  }

  /** Moves on, depth first. Gives false once the first entry's descendants are used up. */
  boolean next() {
    passValues();
    depth += layout.hasChildren ? 1 : 0;
    return readCode();
  }

  /** Whether it has descendants, and the compiler says where they end. */
  boolean knowsSibling() {
    return layout.endsWithSibling;
  }

  /** As {@link #next}, but past the descendants of an entry that {@link #knowsSibling}. */
  boolean nextSibling() {
    passValues();
    in.skip((long) in.bytes().getInt(in.position() - Integer.BYTES) - in.position());
    return readCode();
  }

  private void passValues() {
    if (decoded) {
      return;
    } else if (layout.size != Form.VARIABLE) {
      in.skip(layout.size);
      return;
    }
    int fixed = 0;
    for (long field : layout.fields) {
      if (Abbreviation.size(field) != Form.VARIABLE) {
        fixed += Abbreviation.size(field);
      } else {
        in.skip(fixed);
        fixed = 0;
        Form.read(formOf(field), in, unit.encoding());
      }
    }
    in.skip(fixed);
  }

  private boolean readCode() {
    for (; depth > 0 && in.hasRemaining(); depth--) {
      offset = in.position();
      long code = in.uleb();
      if (code != 0) {
        layout = abbreviations.get(code);
        decoded = false;
        return true;
      }
    }
    return false;
  }

  Unit unit() {
    return unit;
  }

  /** From the start of its unit. */
  int offset() {
    return offset;
  }

  /** How far below the first entry this one lies. */
  int depth() {
    return depth;
  }

  int tag() {
    return layout.tag;
  }

  boolean isClass() {
    return layout.tag == CLASS || layout.tag == STRUCTURE;
  }

  boolean isNamespace() {
    return layout.tag == NAMESPACE || layout.tag == MODULE;
  }

  boolean has(int attribute) {
    return layout.has(attribute);
  }

  boolean hasCode() {
    return has(Attribute.HIGH_PC) || has(Attribute.RANGES);
  }

  /** The number that is stored, or 0 if the attribute is absent. */
  long value(int attribute) {
    decode();
    return has(attribute) ? values[attribute] : 0;
  }

  int form(int attribute) {
    decode();
    return has(attribute) ? forms[attribute] : 0;
  }

  /** Or a length, for a {@code DW_AT_high_pc} whose form is not that of an address. */
  long address(int attribute) {
    long value = value(attribute);
    return switch (form(attribute)) {
      case Form.LLVM_ADDRX_OFFSET -> unit.indexedAddress(value >>> 32) + (value & 0xffffffffL);
      case Form.EXPRLOC -> computedAddress(Cursor.at(in.bytes(), value));
      default -> Form.isAddressIndex(form(attribute)) ? unit.indexedAddress(value) : value;
    };
  }

  /** LLVM can save relocations with {@code DW_OP_addrx I; DW_OP_const4u N; DW_OP_plus}. */
  private long computedAddress(Cursor block) {
    Cursor operations = block.take(block.uleb());
    if (operations.u8() == OP_ADDRX) {
      long base = unit.indexedAddress(operations.uleb());
      if (!operations.hasRemaining()) {
        return base;
      } else if (operations.remaining() == 6 && operations.u8() == OP_CONST4U) {
        long sum = base + operations.u32();
        if (operations.u8() == OP_PLUS) {
          return sum;
        }
      }
    }
    throw new Unsupported("a kind of DWARF expression for an address");
  }

  @Nullable String string(int attribute) {
    return unit.string(form(attribute), value(attribute), in.bytes());
  }

  /** The entry that an attribute refers to, unless it or the file that holds it is absent. */
  @Nullable Entry follow(int attribute) {
    long target = value(attribute);
    return switch (form(attribute)) {
      case Form.REF_ADDR -> unit.file().entry(target);
      case Form.REF_SUP4, Form.REF_SUP8, Form.GNU_REF_ALT -> {
        DwarfFile shared = unit.file().supplement();
        yield shared == null ? null : shared.entry(target);
      }
      default -> Form.isUnitReference(form(attribute)) ? unit.entry(target) : null;
    };
  }

  /** After this, threads may share the entry, as long as none moves it. */
  void decode() {
    if (!decoded) {
      readValues();
    }
  }

  private void readValues() {
    long[] fields = layout.fields;
    for (int i = 0; i < fields.length; i++) {
      int attribute = Abbreviation.attribute(fields[i]);
      if (attribute == Attribute.IGNORED && Abbreviation.size(fields[i]) != Form.VARIABLE) {
        in.skip(Abbreviation.size(fields[i]));
      } else {
        int form = formOf(fields[i]);
        forms[attribute] = form;
        values[attribute] =
            Abbreviation.form(fields[i]) == Form.IMPLICIT_CONST
                ? layout.constants[i]
                : Form.read(form, in, unit.encoding());
      }
    }
    decoded = true;
  }

  private int formOf(long field) {
    int form = Abbreviation.form(field);
    while (form == Form.INDIRECT) {
      form = (int) in.uleb();
    }
    return form;
  }
}
