package dev.unspool.dwarf.info;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The layout that entries of one kind share. */
final class Abbreviation {
  /** Real entries have at most a few dozen. */
  private static final int MAX_ATTRIBUTES = 256;

  private static final int SIBLING = 0x01;
  private static final long[] NO_CONSTANTS = {};

  final int tag;
  final boolean hasChildren;

  /** The bytes that the values take, or {@link Form#VARIABLE}. */
  final int size;

  /** Whether the last four bytes of the values are the offset of the next entry of this depth. */
  final boolean endsWithSibling;

  /** For each value, what {@link #attribute}, {@link #size} and {@link #form} take apart. */
  final long[] fields;

  /** The values of the form {@code IMPLICIT_CONST}, if naming needs any. */
  final long[] constants;

  private final int present; // a bit for each Attribute

  Abbreviation(Cursor in, UnitEncoding encoding) {
    int start = in.position();
    fields = new long[pass(in)];
    tag = (int) in.seek(start).uleb();
    hasChildren = in.u8() != 0;
    long[] implicit = NO_CONSTANTS;
    int total = 0;
    int bits = 0;
    boolean isSibling = false;
    for (int i = 0; i < fields.length; i++) {
      int name = (int) in.uleb();
      int attribute = Attribute.of(name);
      int form = (int) in.uleb();
      int bytes = Form.size(form, encoding);
      fields[i] = (long) form << 32 | Integer.toUnsignedLong(bytes << 8) | attribute;
      long constant = form == Form.IMPLICIT_CONST ? in.sleb() : 0;
      if (form == Form.IMPLICIT_CONST && attribute != Attribute.IGNORED) {
        implicit = implicit.length == 0 ? new long[fields.length] : implicit;
        implicit[i] = constant;
      }
      bits |= 1 << attribute;
      total = total == Form.VARIABLE || bytes == Form.VARIABLE ? Form.VARIABLE : total + bytes;
      isSibling = name == SIBLING && form == Form.REF4;
    }
    constants = implicit;
    size = total;
    present = bits;
    endsWithSibling = isSibling && hasChildren;
  }

  /** Moves past one that starts with its tag, and gives the number of its attributes. */
  static int pass(Cursor in) {
    in.uleb();
    in.u8();
    for (int count = 0; count <= MAX_ATTRIBUTES; count++) {
      long attribute = in.uleb();
      int form = (int) in.uleb();
      if (attribute == 0 && form == 0) {
        return count;
      }
      if (form == Form.IMPLICIT_CONST) {
        in.uleb();
      }
    }
    throw new Malformed("an abbreviation has over " + MAX_ATTRIBUTES + " attributes");
  }

  static int attribute(long field) {
    return (int) field & 0xff;
  }

  /** Or {@link Form#VARIABLE}. */
  static int size(long field) {
    return (int) field >> 8;
  }

  static int form(long field) {
    return (int) (field >> 32);
  }

  boolean has(int attribute) {
    return (present & (1 << attribute)) != 0;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Abbreviation that
        && tag == that.tag
        && hasChildren == that.hasChildren
        && endsWithSibling == that.endsWithSibling
        && Arrays.equals(fields, that.fields)
        && Arrays.equals(constants, that.constants);
  }

  @Override
  public int hashCode() {
    return (31 * tag + Arrays.hashCode(fields)) * 31 + Arrays.hashCode(constants);
  }
}
