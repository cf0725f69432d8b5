package dev.unspool.golang;

import dev.unspool.base.Cursor;
import dev.unspool.base.Lazy;
import dev.unspool.base.Malformed;
import dev.unspool.elf.ElfFile;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A Go program's {@code pclntab}, by virtual address. It is searched where it lies, so opening it
 * costs nothing, and threads may share it. A damaged table throws {@link Malformed}.
 */
public final class GoTable {
  // The first release with each layout.
  static final int GO_2 = 2;
  static final int GO_16 = 16;
  static final int GO_18 = 18;
  static final int GO_20 = 20;

  static final int HEADER_SIZE = 8;

  private final ByteBuffer bytes;
  private final int version;
  private final int quantum;
  private final int count;
  private final long textStart;
  private final long names;
  private final long units;
  private final long files;
  private final long values;
  private final long functions;
  private final Lazy<Optional<Cursor>> functionData;

  /** The size of an entry point, and of each half of an entry in the list of functions. */
  private final int fieldSize;

  /** The file's table, if it is a Go program with a sound one. */
  public static @Nullable GoTable of(ElfFile file) {
    return GoTableFinder.find(file);
  }

  /** {@code module} finds the one whose names lie at this offset in the table. */
  GoTable(ByteBuffer bytes, long textStart, LongFunction<@Nullable GoModule> module) {
    this.bytes = bytes;
    Cursor in = new Cursor(bytes);
    version = version(in.s32());
    quantum = in.skip(2).u8();
    int pointer = in.u8();
    long listed = in.unsigned(pointer);
    fieldSize = version >= GO_18 ? Integer.BYTES : pointer;
    if (version == 0 || listed <= 0 || listed >= bytes.limit() / (2 * fieldSize)) {
      throw new Malformed("not a Go function table");
    }
    count = (int) listed;
    this.textStart = version >= GO_18 ? textStart : 0;
    boolean hasParts = version >= GO_16;
    in.skip(!hasParts ? 0 : version >= GO_18 ? 2L * pointer : pointer);
    names = hasParts ? in.unsigned(pointer) : 0;
    units = hasParts ? in.unsigned(pointer) : 0;
    long fileTable = hasParts ? in.unsigned(pointer) : 0;
    values = hasParts ? in.unsigned(pointer) : 0;
    functions = hasParts ? in.unsigned(pointer) : in.position();
    files = hasParts ? fileTable : at(functions + (2L * count + 1) * fieldSize).u32();
    functionData =
        new Lazy<>(
            () ->
                Optional.ofNullable(version >= GO_18 ? module.apply(names) : null)
                    .map(found -> found.functionData(version)));
    if (entry(0) >= entry(count) || record(0).unsigned(fieldSize) + this.textStart != entry(0)) {
      throw new Malformed("a Go function table that contradicts itself");
    }
  }

  /** The release that a magic number stands for, or 0. */
  static int version(int magic) {
    return switch (magic) {
      case 0xfffffffb -> GO_2;
      case 0xfffffffa -> GO_16;
      case 0xfffffff0 -> GO_18;
      case 0xfffffff1 -> GO_20;
      default -> 0;
    };
  }

  public @Nullable GoFunction functionAt(long address) {
    if (address < entry(0) || address >= entry(count)) {
      return null;
    }
    int low = 0;
    int high = count - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (entry(middle) <= address) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return new GoFunction(this, entry(low), entry(low + 1), record(low).skip(fieldSize));
  }

  int version() {
    return version;
  }

  String name(long offset) {
    return at(names + offset).string();
  }

  /** For an offset from outside the table, which must be that of a name's start. */
  String wholeName(long offset) {
    if (offset > 0 && at(names + offset - 1).u8() != 0) {
      throw new Malformed("a name of Go's starts within another");
    }
    return name(offset);
  }

  /** Null before Go 1.18, and if the module's data are not found. */
  @Nullable Cursor functionData(long offset) {
    Cursor base = functionData.get().orElse(null);
    return base == null ? null : Cursor.at(base.bytes(), base.position() + offset);
  }

  /** Whether one of a function's tables has more than one value. */
  boolean varies(long table) {
    Cursor in = at(values + table);
    return table != 0 && in.uleb() != 0 && in.uleb() >= 0 && in.uleb() != 0;
  }

  @Nullable String file(long unit, int number) {
    if (version < GO_16) {
      return at(at(files + 4L * number).u32()).string();
    }
    int offset = at(units + 4 * (unit + number)).s32();
    return offset < 0 ? null : at(files + offset).string();
  }

  /** What one of a function's tables says of an address, or -1 if it says nothing. */
  int value(long table, long entry, long address) {
    if (table == 0) {
      return -1;
    }
    Cursor in = at(values + table);
    int value = -1;
    for (long pc = entry; ; ) {
      int zigzag = (int) in.uleb();
      if (zigzag == 0 && pc != entry) {
        return -1;
      }
      value += (zigzag >>> 1) ^ -(zigzag & 1);
      pc += in.uleb() * quantum;
      if (address < pc) {
        return value;
      }
    }
  }

  private long entry(int index) {
    return textStart + at(functions + 2L * index * fieldSize).unsigned(fieldSize);
  }

  private Cursor record(int index) {
    long offset = at(functions + (2L * index + 1) * fieldSize).unsigned(fieldSize);
    return at(version >= GO_16 ? functions + offset : offset);
  }

  private Cursor at(long position) {
    return Cursor.at(bytes, position);
  }
}
