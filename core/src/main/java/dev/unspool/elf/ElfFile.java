package dev.unspool.elf;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.base.MappedFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An ELF file of any class, byte order and machine. Threads may share it. */
public final class ElfFile {
  public static final int EM_386 = 3;
  public static final int EM_ARM = 40;
  public static final int EM_X86_64 = 62;
  public static final int EM_AARCH64 = 183;

  /** What {@link #addressOf} gives for an offset that no segment loads. */
  public static final long NO_ADDRESS = -1;

  private static final int MAGIC = 0x7f454c46;
  private static final int RELOCATABLE = 1;
  private static final int SHARED = 3;
  private static final int EXTENDED_INDEX = 0xffff;

  private final MappedFile file;
  private final @Nullable Path path;
  private final ByteOrder order;
  private final int wordSize;
  private final int type;
  private final int machine;
  private final long entry;
  private final List<Segment> segments;
  private final List<Section> sections;
  private final @Nullable BuildId buildId;
  private final IdentityHashMap<Section, SectionData> contents = new IdentityHashMap<>();

  /** Throws {@link Malformed} unless the file is ELF. */
  public static ElfFile open(Path path) throws IOException {
    return new ElfFile(MappedFile.open(path), path);
  }

  public static ElfFile of(MappedFile content) {
    return new ElfFile(content, null);
  }

  private ElfFile(MappedFile file, @Nullable Path path) {
    this.file = file;
    this.path = path;
    Cursor ident = new Cursor(file.window(0, 16, ByteOrder.BIG_ENDIAN));
    if (ident.s32() != MAGIC) {
      throw new Malformed("not an ELF file");
    }
    wordSize = ident.u8() == 2 ? 8 : 4;
    order = ident.u8() == 2 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    Cursor header = at(16, 24 + 3L * wordSize);
    type = header.u16();
    machine = header.u16();
    entry = header.skip(4).unsigned(wordSize);
    long segmentTable = header.unsigned(wordSize);
    long sectionTable = header.unsigned(wordSize);
    segments = readSegments(segmentTable, header.skip(6).u16(), header.u16());
    sections = readSections(sectionTable, header.u16(), header.u16(), header.u16());
    buildId = readBuildId();
  }

  /** A program that has no headers of its own, since its parts lie in a file of another kind. */
  ElfFile(MappedFile file, ByteOrder order, int machine, Segment code, List<Section> sections) {
    this.file = file;
    this.order = order;
    this.machine = machine;
    this.sections = List.copyOf(sections);
    path = null;
    wordSize = machine == EM_386 || machine == EM_ARM ? 4 : 8;
    type = SHARED;
    entry = NO_ADDRESS;
    segments = List.of(code);
    buildId = null;
  }

  /** Where the file lies, unless it came from memory. */
  public @Nullable Path path() {
    return path;
  }

  public MappedFile content() {
    return file;
  }

  public ByteOrder order() {
    return order;
  }

  /** The size of an address in bytes. */
  public int wordSize() {
    return wordSize;
  }

  public int machine() {
    return machine;
  }

  /** True of an object file or a kernel module, whose addresses count from its first code. */
  public boolean isRelocatable() {
    return type == RELOCATABLE;
  }

  public long entry() {
    return entry;
  }

  public @Nullable BuildId buildId() {
    return buildId;
  }

  public boolean isBuild(BuildId wanted) {
    return buildId != null && buildId.matches(wanted);
  }

  /** False of a debug file, which describes code but leaves it out. */
  boolean hasCode() {
    for (Section section : sections) {
      if (section.isCode() && section.type() == Section.NOBITS) {
        return false;
      }
    }
    return true;
  }

  boolean hasDwarf() {
    return section(".debug_info") != null;
  }

  public List<Segment> segments() {
    return segments;
  }

  public @Nullable Segment segment(int segmentType) {
    for (Segment segment : segments) {
      if (segment.type() == segmentType) {
        return segment;
      }
    }
    return null;
  }

  /** Every section, by its index. */
  public List<Section> sections() {
    return sections;
  }

  /** The section of this name if the file holds its bytes; {@code .zdebug_} ones are found too. */
  public @Nullable Section section(String name) {
    String legacy = name.startsWith(".debug_") ? ".z" + name.substring(1) : name;
    for (Section section : sections) {
      if ((section.name().equals(name) || section.name().equals(legacy))
          && section.type() != Section.NOBITS
          && file.holds(section.offset(), section.size())) {
        return section;
      }
    }
    return null;
  }

  /** The section that another refers to by its index. Throws {@link Malformed} if it is absent. */
  public Section section(int index) {
    if (index < 0 || index >= sections.size()) {
      throw new Malformed("section " + index + " is absent");
    }
    return sections.get(index);
  }

  /** A section's bytes, inflated and relocated on first use where they need it. */
  public ByteBuffer bytes(Section section) {
    SectionData data = data(section);
    return data.window(0, data.size());
  }

  /** For a section that is large, or of which little is read. It is empty if absent. */
  public SectionData data(String sectionName) {
    Section section = section(sectionName);
    return section == null ? new SectionData(file.part(0, 0), order) : data(section);
  }

  public synchronized SectionData data(Section section) {
    SectionData data = contents.get(section);
    if (data == null) {
      data = unpack(section);
      if (isRelocatable() && section.isDebugInfo()) {
        ByteBuffer linked = ModuleLoader.relocate(this, section, data.window(0, data.size()));
        data = new SectionData(MappedFile.of(linked), order);
      }
      contents.put(section, data);
    }
    return data;
  }

  private SectionData unpack(Section section) {
    if (!section.isCompressed() && !section.name().startsWith(".zdebug_")) {
      return new SectionData(file.part(section.offset(), section.size()), order);
    }
    ByteBuffer stored = file.window(section.offset(), section.size(), order);
    return new SectionData(
        section.isCompressed()
            ? Inflation.ofSection(stored, wordSize)
            : Inflation.ofLegacySection(stored),
        order);
  }

  /** The file of function names that is packed into this one as MiniDebugInfo, if there is one. */
  public @Nullable ElfFile miniDebugInfo() {
    Section packed = section(".gnu_debugdata");
    return packed == null ? null : of(Archives.unpack(bytes(packed), "xz"));
  }

  /** The bytes of the named section, or none if it is absent. */
  public ByteBuffer bytes(String sectionName) {
    Section section = section(sectionName);
    return section == null ? file.window(0, 0, order) : bytes(section);
  }

  public ByteBuffer bytes(Segment segment) {
    return file.window(segment.offset(), segment.size(), order);
  }

  /** The loaded segment that holds a virtual address. */
  public @Nullable Segment segmentAt(long address) {
    for (Segment segment : segments) {
      if (segment.type() == Segment.LOAD && segment.contains(address)) {
        return segment;
      }
    }
    return null;
  }

  /** The virtual address of a file offset. Each segment has its own distance between the two. */
  public long addressOf(long fileOffset) {
    for (Segment segment : segments) {
      if (segment.type() == Segment.LOAD && segment.holdsOffset(fileOffset)) {
        return fileOffset - segment.offset() + segment.address();
      }
    }
    return NO_ADDRESS;
  }

  private Cursor at(long offset, long length) {
    return new Cursor(file.window(offset, length, order));
  }

  private List<Segment> readSegments(long table, int entrySize, int count) {
    List<Segment> found = new ArrayList<>();
    Cursor entries = at(table, (long) entrySize * count);
    for (int i = 0; i < count; i++) {
      Cursor in = entries.take(entrySize);
      int kind = in.s32();
      int flags = wordSize == 8 ? in.s32() : 0;
      long offset = in.unsigned(wordSize);
      long address = in.unsigned(wordSize);
      long size = in.skip(wordSize).unsigned(wordSize);
      found.add(new Segment(kind, wordSize == 8 ? flags : in.skip(4).s32(), offset, address, size));
    }
    return List.copyOf(found);
  }

  private List<Section> readSections(long table, int entrySize, int count, int namesIndex) {
    if (table == 0) {
      return List.of();
    }
    try {
      // Entry 0 holds the counts that do not fit the file's header.
      Section first = readSection(at(table, entrySize), null);
      long total = count == 0 ? first.size() : count;
      long names = namesIndex == EXTENDED_INDEX ? first.link() : namesIndex;
      Section nameTable = readSection(at(table + names * entrySize, entrySize), null);
      ByteBuffer nameBytes = file.window(nameTable.offset(), nameTable.size(), order);
      List<Section> found = new ArrayList<>();
      for (Cursor entries = at(table, total * entrySize); entries.hasRemaining(); ) {
        found.add(readSection(entries.take(entrySize), nameBytes));
      }
      return List.copyOf(isRelocatable() ? ModuleLoader.layOut(found) : found);
    } catch (Malformed cutOrStripped) {
      return List.of(); // the segments alone still lead to the code and its unwind table
    }
  }

  private Section readSection(Cursor in, @Nullable ByteBuffer names) {
    long name = in.u32();
    return new Section(
        names == null || name >= names.limit() ? "" : Cursor.at(names, name).string(),
        in.s32(),
        in.unsigned(wordSize),
        in.unsigned(wordSize),
        in.unsigned(wordSize),
        in.unsigned(wordSize),
        in.s32(),
        in.s32(),
        in.unsigned(wordSize));
  }

  private @Nullable BuildId readBuildId() {
    BuildId found = null;
    for (Section section : sections) {
      if (found == null && section.type() == Section.NOTE) {
        found = buildIdIn(section.offset(), section.size());
      }
    }
    for (Segment segment : segments) {
      if (found == null && segment.type() == Segment.NOTE) {
        found = buildIdIn(segment.offset(), segment.size());
      }
    }
    return found;
  }

  private @Nullable BuildId buildIdIn(long offset, long size) {
    return file.holds(offset, size) ? Notes.buildId(file.window(offset, size, order)) : null;
  }
}
