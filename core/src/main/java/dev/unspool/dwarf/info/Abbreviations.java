package dev.unspool.dwarf.info;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A unit's table of abbreviations. Each is decoded when an entry first has it. */
final class Abbreviations {
  /** Compilers number them from 1 upward, and need some hundreds. */
  private static final int MAX_CODE = 1 << 16;

  private final DwarfFile file;
  private final ByteBuffer bytes;
  private final UnitEncoding encoding;
  private final int[] positions; // by code; 0 for one that is not in use
  private final @Nullable Abbreviation[] decoded; // at worst two threads make the same one

  /** Reading stops after {@code lastCode}, unless that is 0. */
  Abbreviations(DwarfFile file, long offset, UnitEncoding encoding, long lastCode) {
    Cursor in = file.section(DwarfFile.ABBREV).from(offset);
    this.file = file;
    this.encoding = encoding;
    bytes = in.bytes();
    int[] found = new int[8];
    for (long code = in.uleb(); code != 0; code = in.hasRemaining() ? in.uleb() : 0) {
      if (code < 0 || code > MAX_CODE) {
        throw new Malformed("abbreviation " + code + " is over the limit of " + MAX_CODE);
      }
      if (code >= found.length) {
        found = Arrays.copyOf(found, 2 * (int) code);
      }
      found[(int) code] = in.position();
      Abbreviation.pass(in);
      if (code == lastCode) {
        break;
      }
    }
    positions = found;
    decoded = new Abbreviation[found.length];
  }

  Abbreviation get(long code) {
    Abbreviation known = code > 0 && code < decoded.length ? decoded[(int) code] : null;
    return known != null ? known : decode(code);
  }

  private Abbreviation decode(long code) {
    if (code <= 0 || code >= positions.length || positions[(int) code] == 0) {
      throw new Malformed("an entry has the unknown abbreviation " + code);
    }
    Abbreviation abbreviation =
        file.shared(new Abbreviation(Cursor.at(bytes, positions[(int) code]), encoding));
    decoded[(int) code] = abbreviation;
    return abbreviation;
  }
}
