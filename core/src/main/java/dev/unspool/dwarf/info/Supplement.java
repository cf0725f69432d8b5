package dev.unspool.dwarf.info;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.base.Text;
import dev.unspool.elf.BinaryFinder;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.ElfFile;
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
      image.addPart(BinaryFinder.debugPath(link.id()), shared);
    }
    return shared;
  }

  private static @Nullable ElfFile find(Link link, ElfFile debug, BinaryFinder finder) {
    List<String> places = places(link.path(), debug.path(), finder);
    places.add(finder.symfs() + BinaryFinder.debugPath(link.id()));
    for (String place : places) {
      ElfFile shared = BinaryFinder.open(place);
      if (shared != null && isMeant(shared, link.id())) {
        return shared;
      }
    }
    return finder.debugFile(link.id());
  }

  private static List<String> places(String path, @Nullable Path from, BinaryFinder finder) {
    List<String> places = new ArrayList<>();
    if (path.startsWith("/")) {
      places.add(finder.symfs() + path);
    }
    try {
      if (from != null) {
        // A build-id folder holds links; the path counts from the file that they lead to.
        String real = Text.name(from.toRealPath());
        String folder = real.substring(0, real.lastIndexOf('/'));
        places.add(folder + "/" + (path.startsWith("/") ? Text.baseName(path) : path));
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
