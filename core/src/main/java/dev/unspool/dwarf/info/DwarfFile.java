package dev.unspool.dwarf.info;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.base.Lazy;
import dev.unspool.base.Malformed;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.elf.Section;
import dev.unspool.elf.SectionData;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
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

  private final ElfFile elf;
  private final Image image;
  private final @Nullable Unit skeleton;
  private final long firstCode;
  private final Map<String, SectionData> sections;
  private final Lazy<Optional<DwarfFile>> supplement;
  private final LongObjectHashMap<Unit> units = new LongObjectHashMap<>();
  private final LongArrayList unitStarts = LongArrayList.from(0); // as far as anyone has asked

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
    if (data == null) {
      data = elf.data(skeleton == null ? name : name + ".dwo");
      sections.put(name, data);
    }
    return data;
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
  synchronized Unit unit(long offset) {
    Unit unit = units.get(offset);
    if (unit == null) {
      unit = new Unit(this, section(INFO).window(offset, after(offset) - offset));
      units.put(offset, unit);
    }
    return unit;
  }

  /** The entry at an offset from the start of the section, in whichever unit. */
  Entry entry(long offset) {
    long start = unitAround(offset);
    return unit(start).entry(offset - start);
  }

  private synchronized long unitAround(long offset) {
    if (offset < 0) {
      throw new Malformed("a reference points outside " + INFO);
    }
    while (unitStarts.get(unitStarts.size() - 1) <= offset) {
      unitStarts.add(after(unitStarts.get(unitStarts.size() - 1)));
    }
    int found = Arrays.binarySearch(unitStarts.buffer, 0, unitStarts.size(), offset);
    return unitStarts.get(found >= 0 ? found : -found - 2);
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
