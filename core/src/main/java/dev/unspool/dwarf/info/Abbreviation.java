package dev.unspool.dwarf.info;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The layout that entries of one kind share. */
final class Abbreviation {
  /** Compilers number them from 1 upward, and need some hundreds. */
  private static final int MAX_CODE = 1 << 16;

  /** Real entries have at most a few dozen. */
  private static final int MAX_ATTRIBUTES = 256;

  final int tag;
  final boolean hasChildren;
  final int[] attributes;
  final int[] forms;
  final long[] constants;

  /** The bytes that the values take, or {@link Form#VARIABLE}. */
  final int size;

  private final int present; // a bit for each Attribute

  /** A unit's abbreviations by their code. Reading stops after {@code lastCode}, unless it is 0. */
  static @Nullable Abbreviation[] readTable(Cursor in, UnitEncoding encoding, long lastCode) {
    @Nullable Abbreviation[] table = new Abbreviation[8];
    for (long code = in.uleb(); code != 0; code = in.hasRemaining() ? in.uleb() : 0) {
      if (code < 0 || code > MAX_CODE) {
        throw new Malformed("abbreviation " + code + " is over the limit of " + MAX_CODE);
      }
      if (code >= table.length) {
        table = Arrays.copyOf(table, 2 * (int) code);
      }
      table[(int) code] = new Abbreviation(in, encoding);
      if (code == lastCode) {
        break;
      }
    }
    return table;
  }

  private Abbreviation(Cursor in, UnitEncoding encoding) {
    tag = (int) in.uleb();
    hasChildren = in.u8() != 0;
    int start = in.position();
    int count = countAttributes(in);
    int end = in.position();
    attributes = new int[count];
    forms = new int[count];
    constants = new long[count];
    int total = 0;
    int bits = 0;
    in.seek(start);
    for (int i = 0; i < count; i++) {
      attributes[i] = Attribute.of((int) in.uleb());
      forms[i] = (int) in.uleb();
      constants[i] = forms[i] == Form.IMPLICIT_CONST ? in.sleb() : 0;
      bits |= 1 << attributes[i];
      int bytes = Form.size(forms[i], encoding);
      total = total == Form.VARIABLE || bytes == Form.VARIABLE ? Form.VARIABLE : total + bytes;
    }
    in.seek(end);
    size = total;
    present = bits;
  }

  boolean has(int attribute) {
    return (present & (1 << attribute)) != 0;
  }

  private static int countAttributes(Cursor in) {
    for (int count = 0; count <= MAX_ATTRIBUTES; count++) {
      long attribute = in.uleb();
      int form = (int) in.uleb();
      if (attribute == 0 && form == 0) {
        return count;
      }
      if (form == Form.IMPLICIT_CONST) {
        in.sleb();
      }
    }
    throw new Malformed("an abbreviation has over " + MAX_ATTRIBUTES + " attributes");
  }
}
