package dev.unspool.dwarf.info;

import com.carrotsearch.hppc.BitMixer;
import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Lazy;
import dev.unspool.base.Malformed;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.elf.Section;
import dev.unspool.elf.SectionData;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The debug sections of one file, and the units in them. A section is opened on first use. */
final class DwarfFile {
  static final String INFO = ".debug_info";
  static final String ABBREV = ".debug_abbrev";
  static final String ADDR = ".debug_addr";
  static final String ARANGES = ".debug_aranges";
  static final String LINE = ".debug_line";
  static final String LINE_STR = ".debug_line_str";
  static final String RANGES = ".debug_ranges";
  static final String RNGLISTS = ".debug_rnglists";
  static final String STR = ".debug_str";
  static final String STR_OFFSETS = ".debug_str_offsets";

  private static final int SHARED_ABBREVIATIONS = 1 << 14;

  private final ElfFile elf;
  private final Image image;
  private final @Nullable Unit skeleton;
  private final long firstCode;
  private final Map<String, SectionData> sections;
  private final Lazy<Optional<DwarfFile>> supplement;
  private final Map<Long, Unit> units = new ConcurrentHashMap<>();
  private final @Nullable Abbreviation[] abbreviations; // by hash; threads may race
  private volatile long[] unitStarts = {0}; // a little further than anyone has asked

  /** A linked program, its debug file, or the supplement that several of those share. */
  static DwarfFile linked(ElfFile elf, Image image) {
    return new DwarfFile(elf, null, new HashMap<>(), image);
  }

  /** A {@code .dwo} file; or, where {@code parts} stand in for sections, one from a package. */
  static DwarfFile split(ElfFile elf, Unit skeleton, Map<String, SectionData> parts) {
    return new DwarfFile(elf, skeleton, parts, skeleton.file().image);
  }

  private DwarfFile(
      ElfFile elf, @Nullable Unit skeleton, Map<String, SectionData> parts, Image image) {
    this.image = image;
    this.elf = elf;
    this.skeleton = skeleton;
    firstCode = skeleton == null ? firstCode(elf) : skeleton.file().firstCode;
    abbreviations =
        skeleton == null ? new Abbreviation[SHARED_ABBREVIATIONS] : skeleton.file().abbreviations;
    sections = new ConcurrentHashMap<>(parts);
    supplement =
        new Lazy<>(
            () -> {
              ElfFile shared = skeleton == null ? Supplement.of(elf, image) : null;
              return shared == null ? Optional.empty() : Optional.of(linked(shared, image));
            });
  }

  /** For a reader that goes on without what it could not read, so that the user is told. */
  void report(Malformed problem) {
    image.noteDebugFault(
        problem instanceof Unsupported
            ? problem.message()
            : "it is damaged (" + problem.message() + ")");
  }

  SectionData section(String name) {
    SectionData data = sections.get(name);
    return data != null ? data : sections.computeIfAbsent(name, this::open);
  }

  private SectionData open(String name) {
    return skeleton == null ? elf.data(name, image.finder().diskCache()) : elf.data(name + ".dwo");
  }

  /** An equal one that is in use. Thousands of units repeat a few, which would fill the heap. */
  Abbreviation shared(Abbreviation layout) {
    int slot = BitMixer.mixPhi(layout.hashCode()) & (SHARED_ABBREVIATIONS - 1);
    Abbreviation known = abbreviations[slot];
    if (known == null || !known.equals(layout)) {
      known = layout;
      abbreviations[slot] = known;
    }
    return known;
  }

  /** The unit in the linked file that leads here, if this is a split file. */
  @Nullable Unit skeleton() {
    return skeleton;
  }

  @Nullable DwarfFile supplement() {
    return supplement.get().orElse(null);
  }

  /** Linkers leave what describes discarded code in place, and point it at 0 or just above. */
  boolean isLive(long start, long end) {
    return Long.compareUnsigned(start, firstCode) >= 0 && Long.compareUnsigned(start, end) < 0;
  }

  /** Where the unit after the one at this offset starts. */
  long after(long unitOffset) {
    return unitOffset + UnitEncoding.extent(section(INFO), unitOffset);
  }

  /** Throws {@link Malformed} unless a unit starts here. */
  Unit unit(long offset) {
    Unit unit = units.get(offset);
    if (unit == null) {
      Unit made = new Unit(this, section(INFO).window(offset, after(offset) - offset));
      unit = Objects.requireNonNullElse(units.putIfAbsent(offset, made), made);
    }
    return unit;
  }

  /** The entry at an offset from the start of the section, in whichever unit. */
  Entry entry(long offset) {
    long start = unitAround(offset);
    return unit(start).entry(offset - start);
  }

  private long unitAround(long offset) {
    if (offset < 0) {
      throw new Malformed("a reference points outside " + INFO);
    }
    long[] starts = unitStarts;
    starts = starts[starts.length - 1] > offset ? starts : startsPast(offset);
    int found = Arrays.binarySearch(starts, offset);
    return starts[found >= 0 ? found : -found - 2];
  }

  /** It finds half as many again, so that copying the list stays linear. */
  private synchronized long[] startsPast(long offset) {
    LongArrayList starts = LongArrayList.from(unitStarts);
    long last = starts.get(starts.size() - 1);
    try {
      for (int wanted = starts.size() * 3 / 2; last <= offset || starts.size() < wanted; ) {
        last = after(last);
        starts.add(last);
      }
    } catch (Malformed end) {
      if (last <= offset) {
        throw end;
      }
    } finally {
      unitStarts = starts.toArray();
    }
    return unitStarts;
  }

  private static long firstCode(ElfFile elf) {
    long lowest = -1;
    for (Section section : elf.sections()) {
      if (section.isCode() && Long.compareUnsigned(section.address(), lowest) < 0) {
        lowest = section.address();
      }
    }
    return lowest;
  }
}
