package dev.unspool.dwarf.info;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.base.Text;
import dev.unspool.base.TreePath;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.FileSearch;
import dev.unspool.elf.Image;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the file into which dwz has moved what several debug files had in common. */
final class Supplement {
  private record Link(String path, BuildId id) {}

  private Supplement() {}

  static @Nullable ElfFile of(ElfFile debug, Image image) {
    Link link = link(debug);
    ElfFile shared = link == null ? null : find(link, debug, image.finder());
    if (link != null && shared != null) {
      image.addPart(link.id().debugPath(), shared);
    } else if (link != null) {
      image.noteDebugFault("a part of it is in " + link.path() + ", which was not found");
    }
    return shared;
  }

  private static @Nullable ElfFile find(Link link, ElfFile debug, FileSearch finder) {
    List<TreePath> places = places(link.path(), debug.path(), finder);
    places.add(finder.root().resolve(link.id().debugPath()));
    for (TreePath place : places) {
      ElfFile shared = ElfFile.at(place);
      if (shared != null && isMeant(shared, link.id())) {
        return shared;
      }
    }
    return finder.debugFile(link.id());
  }

  private static List<TreePath> places(String path, @Nullable Path from, FileSearch finder) {
    List<TreePath> places = new ArrayList<>();
    if (path.startsWith("/")) {
      places.add(finder.root().resolve(path));
    }
    try {
      if (from != null) {
        // A build-id folder holds links; the path counts from the file that they lead to.
        TreePath real = TreePath.local(Text.name(from.toRealPath()));
        places.add(real.sibling(path.startsWith("/") ? Text.baseName(path) : path));
      }
    } catch (IOException gone) {
      // The build id may still lead to it.
    }
    return places;
  }

  /** DWARF 5's supplement has no build id, but repeats the checksum in a link of its own. */
  private static boolean isMeant(ElfFile shared, BuildId wanted) {
    Link own = shared.buildId() == null ? link(shared) : null;
    BuildId id = own == null ? shared.buildId() : own.id();
    return id != null && id.matches(wanted);
  }

  private static @Nullable Link link(ElfFile file) {
    try {
      Cursor gnu = new Cursor(file.bytes(".gnu_debugaltlink"));
      if (gnu.hasRemaining()) {
        return new Link(gnu.string(), BuildId.of(gnu.copy(gnu.remaining())));
      }
      Cursor standard = new Cursor(file.bytes(".debug_sup")).skip(3); // a version and a flag
      return new Link(standard.string(), BuildId.of(standard.copy(standard.uleb())));
    } catch (Malformed absentOrCut) {
      return null;
    }
  }
}
