package dev.unspool.dwarf.info;

import dev.unspool.base.Cursor;
import dev.unspool.base.Lazy;
import dev.unspool.base.Malformed;
import dev.unspool.base.RangeIndex;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A unit of {@code .debug_info}: its header, its root entry, and the tables that those name. */
final class Unit {
  private static final int COMPILE = 1;
  private static final int TYPE = 2;
  private static final int SKELETON = 4;
  private static final int SPLIT_COMPILE = 5;
  private static final int SPLIT_TYPE = 6;

  private final DwarfFile file;
  private final ByteBuffer bytes;
  private final UnitEncoding encoding;
  private final Entry root;
  private final long splitId;
  private final Lazy<Abbreviations> abbreviations;
  private final Map<Integer, Declaration> declarations = new ConcurrentHashMap<>(4); // by offset
  private final Lazy<UnitFunctions> outerFunctions =
      new Lazy<>(() -> new UnitFunctions(this, UnitFunctions.Pass.OUTER));
  private final Lazy<UnitFunctions> functions = new Lazy<>(this::readAllFunctions);
  private final Lazy<Optional<SourceFiles>> files = new Lazy<>(() -> LineTable.filesOf(this));

  /** Reads no more than the root, since indexing may have to open every unit of a file. */
  Unit(DwarfFile file, ByteBuffer bytes) {
    this.file = file;
    this.bytes = bytes;
    Cursor in = new Cursor(bytes);
    int offsetSize = UnitEncoding.readOffsetSize(in);
    int version = in.u16();
    int type = version >= 5 ? in.u8() : COMPILE;
    int addressSize = version >= 5 ? in.u8() : 0;
    long table = in.unsigned(offsetSize);
    UnitEncoding sizes =
        new UnitEncoding(version, offsetSize, version >= 5 ? addressSize : in.u8());
    long id = type == SKELETON || type == SPLIT_COMPILE ? in.u64() : 0;
    in.skip(type == TYPE || type == SPLIT_TYPE ? 8 + offsetSize : 0);
    encoding = sizes;
    abbreviations = new Lazy<>(() -> new Abbreviations(file, table, sizes, 0));
    long rootCode = Cursor.at(bytes, in.position()).uleb();
    root = new Entry(this, in, new Abbreviations(file, table, sizes, rootCode));
    root.decode();
    splitId = version >= 5 ? id : root.value(Attribute.GNU_DWO_ID);
  }

  DwarfFile file() {
    return file;
  }

  UnitEncoding encoding() {
    return encoding;
  }

  /** Shared, so not to be moved: {@link #entry} gives one that can be. */
  Entry root() {
    return root;
  }

  Entry entry(long offset) {
    return new Entry(this, Cursor.at(bytes, offset), abbreviations.get());
  }

  Declaration declaration(int offset) {
    Declaration known = declarations.get(offset);
    if (known == null) {
      known = Declaration.read(this, offset);
      declarations.put(offset, known);
    }
    return known;
  }

  UnitFunctions functions() {
    return functions.get();
  }

  /** Those among which to look for an address. Mostly a quick pass finds it. */
  UnitFunctions functionsFor(long address) {
    UnitFunctions outer = outerFunctions.get();
    return outer.byAddress.find(address) != RangeIndex.NONE ? outer : functions.get();
  }

  private UnitFunctions readAllFunctions() {
    UnitFunctions outer = outerFunctions.get();
    return outer.isComplete() ? outer : new UnitFunctions(this, UnitFunctions.Pass.ALL);
  }

  /** By its number in the line table's header. */
  @Nullable String sourceFile(long number) {
    SourceFiles all = linked().files.get().orElse(null);
    return all == null ? null : all.path(number);
  }

  /** What a skeleton and its split unit have in common; 0 in other units. */
  long splitId() {
    return splitId;
  }

  /** The unit in the linked file, which knows addresses: this one, or else its skeleton. */
  Unit linked() {
    Unit skeleton = file.skeleton();
    return skeleton == null ? this : skeleton;
  }

  long indexedAddress(long index) {
    Unit linked = linked();
    long offset = linked.root.value(Attribute.ADDR_BASE) + index * encoding.addressSize();
    return linked.file.section(DwarfFile.ADDR).from(offset).unsigned(encoding.addressSize());
  }

  /** The text for a value that was read from {@code source}; null if the form is not for text. */
  @Nullable String string(int form, long value, ByteBuffer source) {
    return switch (form) {
      case Form.STRING -> Cursor.at(source, value).string();
      case Form.STRP -> file.section(DwarfFile.STR).from(value).string();
      case Form.LINE_STRP -> file.section(DwarfFile.LINE_STR).from(value).string();
      case Form.STRX, Form.STRX1, Form.STRX2, Form.STRX3, Form.STRX4, Form.GNU_STR_INDEX ->
          string(Form.STRP, stringOffset(value), source);
      case Form.STRP_SUP, Form.GNU_STRP_ALT -> {
        DwarfFile shared = file.supplement();
        yield shared == null ? null : shared.section(DwarfFile.STR).from(value).string();
      }
      default -> null;
    };
  }

  /** Throws {@link Malformed} if the table is absent. A split unit's follows its one header. */
  private long stringOffset(long index) {
    int size = encoding.offsetSize();
    long base =
        root.has(Attribute.STR_OFFSETS_BASE) || encoding.version() < 5
            ? root.value(Attribute.STR_OFFSETS_BASE)
            : 2L * size;
    return file.section(DwarfFile.STR_OFFSETS).from(base + index * size).unsigned(size);
  }
}
