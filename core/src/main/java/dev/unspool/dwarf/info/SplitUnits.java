package dev.unspool.dwarf.info;

import dev.unspool.base.Cursor;
import dev.unspool.base.Lazy;
import dev.unspool.base.Malformed;
import dev.unspool.base.Text;
import dev.unspool.base.TreePath;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.elf.Section;
import dev.unspool.elf.SectionData;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the entries that {@code -gsplit-dwarf} left out of a program, in a .dwp or a .dwo file. */
final class SplitUnits {
  private static final int SECT_INFO = 1;
  private static final int SECT_ABBREV = 3;
  private static final int SECT_STR_OFFSETS = 6;

  /** In GNU's older packages this column is for macros, and no unit asks for range lists. */
  private static final int SECT_RNGLISTS = 8;

  private final Image image;
  private final Lazy<List<ElfFile>> packages = new Lazy<>(this::openPackages);

  SplitUnits(Image image) {
    this.image = image;
  }

  /**
   * The unit with the entries: the given one, unless it is a skeleton whose other half is found.
   */
  Unit resolve(Unit skeleton) {
    if (!skeleton.root().has(Attribute.DWO_NAME)) {
      return skeleton;
    }
    for (ElfFile dwp : packages.get()) {
      Unit unit = fromPackage(dwp, skeleton);
      if (unit != null) {
        image.addPart(image.name() + ".dwp", dwp);
        return unit;
      }
    }
    List<TreePath> places = objectPlaces(skeleton.root());
    for (TreePath place : places) {
      ElfFile dwo = ElfFile.at(place);
      Unit unit = dwo == null ? null : fromObject(dwo, skeleton);
      if (dwo != null && unit != null) {
        String written = places.getFirst().path();
        String rooted = written.startsWith("/") ? written : places.get(1).path();
        image.addPart(rooted.substring(image.finder().root().path().length()), dwo);
        return unit;
      }
    }
    image.noteDebugFault(
        "a part of it is in "
            + writtenPath(skeleton.root())
            + ", and neither that file of this build nor a .dwp was found");
    return skeleton;
  }

  private static @Nullable String writtenPath(Entry root) {
    return SourceFiles.join(root.string(Attribute.COMP_DIR), root.string(Attribute.DWO_NAME));
  }

  private List<ElfFile> openPackages() {
    List<ElfFile> found = new ArrayList<>();
    for (TreePath program : programPaths()) {
      ElfFile dwp = ElfFile.at(program.withSuffix(".dwp"));
      if (dwp != null) {
        found.add(dwp);
      }
    }
    return found;
  }

  /** Where the compiler wrote it, then beside the program, which may have been moved with it. */
  private List<TreePath> objectPlaces(Entry root) {
    String name = root.string(Attribute.DWO_NAME);
    String written = writtenPath(root);
    List<TreePath> places = new ArrayList<>();
    if (name != null && written != null) {
      places.add(
          written.startsWith("/")
              ? image.finder().root().resolve(written)
              : TreePath.local(written));
      for (TreePath program : programPaths()) {
        places.add(program.sibling(name));
        places.add(program.sibling(Text.baseName(name)));
      }
    }
    return places;
  }

  private List<TreePath> programPaths() {
    List<TreePath> paths = new ArrayList<>();
    paths.add(image.finder().root().resolve(image.name()));
    for (TreePath folder : image.finder().folders()) {
      paths.add(folder.resolve(Text.baseName(image.name())));
    }
    ElfFile debug = image.debugFile();
    Path debugPath = debug == null ? null : debug.path();
    if (debugPath != null) {
      paths.add(TreePath.local(Text.name(debugPath)));
    }
    return paths;
  }

  /** With type units, gcc writes several sections of this name. */
  private static @Nullable Unit fromObject(ElfFile dwo, Unit skeleton) {
    for (Section section : dwo.sections()) {
      try {
        if (section.name().endsWith("debug_info.dwo")) {
          Unit unit = match(dwo, skeleton, Map.of(DwarfFile.INFO, dwo.data(section)));
          if (unit != null) {
            return unit;
          }
        }
      } catch (Malformed damaged) {
        skeleton.file().report(damaged); // Another section may hold the unit.
      }
    }
    return null;
  }

  /** A file from another build has another id, and is not used. */
  private static @Nullable Unit match(ElfFile elf, Unit skeleton, Map<String, SectionData> parts) {
    DwarfFile file = DwarfFile.split(elf, skeleton, parts);
    for (long at = 0; at < file.section(DwarfFile.INFO).size(); at = file.after(at)) {
      if (file.unit(at).splitId() == skeleton.splitId()) {
        return file.unit(at);
      }
    }
    return null;
  }

  /** The index is a hash table from ids to rows, then each row's offsets, then each row's sizes. */
  private static @Nullable Unit fromPackage(ElfFile dwp, Unit skeleton) {
    try {
      Cursor in = new Cursor(dwp.bytes(".debug_cu_index")).skip(4);
      long columns = in.u32();
      long rows = in.u32();
      long slots = in.u32();
      long row = rowOf(skeleton.splitId(), in.take(8 * slots), in.take(4 * slots));
      if (row == 0) {
        return null;
      }
      Cursor kinds = in.take(4 * columns);
      Cursor offsets = in.take(4 * columns * rows).skip(4 * columns * (row - 1));
      Cursor sizes = in.skip(4 * columns * (row - 1));
      Map<String, SectionData> parts = new HashMap<>();
      while (kinds.hasRemaining()) {
        String name = sectionName(kinds.s32());
        long offset = offsets.u32();
        long size = sizes.u32();
        if (name != null && dwp.section(name + ".dwo") != null) {
          parts.put(name, dwp.data(name + ".dwo").part(offset, size));
        }
      }
      return match(dwp, skeleton, parts);
    } catch (Malformed damaged) {
      skeleton.file().report(damaged);
      return null;
    }
  }

  /** Rows count from 1; 0 is for an id that is absent. */
  private static long rowOf(long id, Cursor ids, Cursor rows) {
    int slots = rows.remaining() / 4;
    for (int probe = 0; probe < slots; probe++) {
      long slot = (id + probe * ((id >>> 32) | 1)) & (slots - 1);
      long row = Cursor.at(rows.bytes(), rows.position() + 4 * slot).u32();
      if (row == 0 || Cursor.at(ids.bytes(), ids.position() + 8 * slot).u64() == id) {
        return row;
      }
    }
    return 0;
  }

  private static @Nullable String sectionName(int kind) {
    return switch (kind) {
      case SECT_INFO -> DwarfFile.INFO;
      case SECT_ABBREV -> DwarfFile.ABBREV;
      case SECT_STR_OFFSETS -> DwarfFile.STR_OFFSETS;
      case SECT_RNGLISTS -> DwarfFile.RNGLISTS;
      default -> null;
    };
  }
}
