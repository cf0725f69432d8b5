package dev.unspool.elf;

import dev.unspool.base.Cursor;
import dev.unspool.base.DiskCache;
import dev.unspool.base.FileStat;
import dev.unspool.base.Malformed;
import dev.unspool.base.MappedFile;
import dev.unspool.base.Text;
import dev.unspool.base.TreePath;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.Architectures;
import dev.unspool.isa.Code;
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

  /** What {@link #addressOf} gives for an offset that no segment loads. */
  public static final long NO_ADDRESS = -1;

  /** The section of a build with {@code -fpseudo-probe-for-profiling}. */
  public static final String PSEUDO_PROBES = ".pseudo_probe";

  private static final int MAGIC = 0x7f454c46;
  private static final int RELOCATABLE = 1;
  private static final int EXECUTABLE = 2;
  private static final int SHARED = 3;

  /** To unpack a smaller section takes no longer than to open a copy in the cache. */
  private static final int MIN_CACHED_SIZE = 16 << 10;

  private final MappedFile file;
  private final @Nullable Path path;
  private final ByteOrder order;
  private final int wordSize;
  private final int type;
  private final @Nullable Architecture architecture;
  private final long entry;
  private final List<Segment> segments;
  private final Segment[] loaded;
  private final List<Section> sections;
  private final @Nullable BuildId buildId;
  private final IdentityHashMap<Section, SectionData> contents = new IdentityHashMap<>();

  /** Throws {@link Malformed} unless the file is ELF. */
  public static ElfFile open(Path path) throws IOException {
    return new ElfFile(MappedFile.open(path), path);
  }

  /** The same for any tree. A kernel module may be compressed. */
  public static ElfFile open(TreePath place) throws IOException {
    if (PackedElf.isPackedModule(place.path())) {
      return of(PackedElf.module(place));
    }
    return new ElfFile(place.open(), place.isLocal() ? Text.path(place.path()) : null);
  }

  /** The ELF file at a place, if there is a readable one. */
  public static @Nullable ElfFile at(TreePath place) {
    try {
      return open(place);
    } catch (IOException | Malformed unusable) {
      return null;
    }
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
    Cursor header = new Cursor(file.window(16, 24 + 3L * wordSize, order));
    type = header.u16();
    architecture = Architectures.ofElfMachine(header.u16());
    entry = header.skip(4).unsigned(wordSize);
    long segmentTable = header.unsigned(wordSize);
    long sectionTable = header.unsigned(wordSize);
    HeaderTables tables = new HeaderTables(file, order, wordSize);
    segments = tables.segments(segmentTable, header.skip(6).u16(), header.u16());
    loaded = loadedOf(segments);
    List<Section> listed = tables.sections(sectionTable, header.u16(), header.u16(), header.u16());
    sections = isRelocatable() ? ModuleLoader.layOut(listed) : listed;
    buildId = tables.buildId(sections, segments);
  }

  /** A program that has no headers of its own, since its parts lie in a file of another kind. */
  ElfFile(MappedFile file, ByteOrder order, int machine, Segment code, List<Section> sections) {
    this.file = file;
    this.order = order;
    architecture = Architectures.ofElfMachine(machine);
    this.sections = List.copyOf(sections);
    path = null;
    wordSize = architecture == null ? Long.BYTES : architecture.wordSize();
    type = SHARED;
    entry = NO_ADDRESS;
    segments = List.of(code);
    loaded = loadedOf(segments);
    buildId = null;
  }

  private static Segment[] loadedOf(List<Segment> segments) {
    List<Segment> loaded = new ArrayList<>();
    for (Segment segment : segments) {
      if (segment.type() == Segment.LOAD) {
        loaded.add(segment);
      }
    }
    return loaded.toArray(new Segment[0]);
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

  /** That of its code, if unspool knows it. */
  public @Nullable Architecture architecture() {
    return architecture;
  }

  /** The executable segments. */
  public Code code() {
    List<Code.Part> parts = new ArrayList<>();
    for (Segment segment : segments) {
      if (segment.isCode() && file.holds(segment.offset(), segment.size())) {
        parts.add(new Code.Part(segment.address(), bytes(segment)));
      }
    }
    return Code.of(parts);
  }

  /** True of an object file or a kernel module, whose addresses count from its first code. */
  public boolean isRelocatable() {
    return type == RELOCATABLE;
  }

  /** True of a program that is not position-independent. */
  public boolean isAtFixedAddress() {
    return type == EXECUTABLE;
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
  public boolean hasCode() {
    for (Section section : sections) {
      if (section.isCode() && section.type() == Section.NOBITS) {
        return false;
      }
    }
    return true;
  }

  public boolean hasDwarf() {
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

  /** The same through a cache, which spares later runs the unpacking of a compressed section. */
  public SectionData data(String sectionName, DiskCache cache) {
    Section section = section(sectionName);
    boolean isSlow = section != null && isPacked(section) && section.size() >= MIN_CACHED_SIZE;
    FileStat stat = isSlow && path != null && !isRelocatable() ? FileStat.at(path) : null;
    if (section == null || stat == null || buildId == null) {
      return data(sectionName);
    }
    // Anyone can give a file another's build id, but not its inode and times.
    String source = stat.version() + " " + section.offset() + " " + section.size();
    // Two copies of a build must not replace each other's file, which another machine may map.
    String name = buildId.hex() + "-" + Integer.toHexString(source.hashCode()) + sectionName;
    MappedFile kept = cache.get(name, source, file.owner());
    if (kept != null) {
      return new SectionData(kept, order);
    }
    SectionData data = data(section);
    try {
      if (cache.hasRoomFor(data.size())) {
        cache.put(name, source, data.whole());
      }
    } catch (Malformed _) {
      // Those who read as far as the damage will meet it.
    }
    return data;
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
    MappedFile stored = file.part(section.offset(), section.size());
    if (!isPacked(section)) {
      return new SectionData(stored, order);
    }
    return new SectionData(
        section.isCompressed()
            ? Inflation.ofSection(stored, wordSize, order)
            : Inflation.ofLegacySection(stored),
        order);
  }

  private static boolean isPacked(Section section) {
    return section.isCompressed() || section.name().startsWith(".zdebug_");
  }

  /** The file of function names that is packed into this one as MiniDebugInfo, if there is one. */
  public @Nullable ElfFile miniDebugInfo() {
    Section packed = section(".gnu_debugdata");
    return packed == null ? null : of(PackedElf.unpack(bytes(packed), "xz"));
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
    for (Segment segment : loaded) {
      if (segment.contains(address)) {
        return segment;
      }
    }
    return null;
  }

  /** The virtual address of a file offset. Each segment has its own distance between the two. */
  public long addressOf(long fileOffset) {
    for (Segment segment : loaded) {
      if (segment.holdsOffset(fileOffset)) {
        return fileOffset - segment.offset() + segment.address();
      }
    }
    return NO_ADDRESS;
  }
}
