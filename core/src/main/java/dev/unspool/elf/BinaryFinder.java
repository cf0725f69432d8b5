package dev.unspool.elf;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.base.MappedFile;
import dev.unspool.base.Text;
import java.io.IOException;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Where files are looked for. A file whose build id differs from the wanted one is never given.
 *
 * @param symfs the folder that stands for the recorded machine's root, or "" for this machine's
 * @param caches build-id caches in perf's layout
 * @param sameKernel whether the recording may come from the kernel that is running
 * @param live whether the recorded processes are still running here
 */
public record BinaryFinder(String symfs, List<String> caches, boolean sameKernel, boolean live) {
  private static final String DEBUG_FOLDER = "/usr/lib/debug";

  record Result(@Nullable ElfFile file, boolean mismatch) {}

  /** Looks on this machine alone, and in no cache. */
  public static BinaryFinder local() {
    return new BinaryFinder("", List.of(), true, false);
  }

  Result find(Binary binary, long inode, int pid) {
    BuildId wanted = binary.buildId();
    boolean mismatch = false;
    for (String path : places(binary, pid)) {
      ElfFile file = open(path);
      if (file != null && (wanted == null || isBuild(file, wanted))) {
        return new Result(file, false);
      }
      mismatch |= file != null;
    }
    if (binary.kind() == Binary.Kind.VDSO && (wanted != null || (sameKernel && symfs.isEmpty()))) {
      ElfFile own = Vdso.of(live && inode == 4 ? Integer.toString(pid) : "self");
      if (own != null && (wanted == null ? own.wordSize() == inode : isBuild(own, wanted))) {
        return new Result(own, false);
      }
    }
    return new Result(null, mismatch);
  }

  private List<String> places(Binary binary, int pid) {
    List<String> places = new ArrayList<>();
    Binary.Kind kind = binary.kind();
    if ((kind == Binary.Kind.FILE || kind == Binary.Kind.MODULE) && binary.name().startsWith("/")) {
      if (live) {
        places.add("/proc/" + pid + "/root" + binary.name());
      }
      places.add(symfs + binary.name());
    }
    BuildId id = binary.buildId();
    if (id != null) {
      places.addAll(cached(id, kind == Binary.Kind.VDSO ? "vdso" : "elf"));
      places.add(symfs + DEBUG_FOLDER + "/.build-id/" + id.asPath());
    }
    return places;
  }

  /**
   * The paths at which the caches may hold a file: in the build's folder, or of old in its place.
   */
  public List<String> cached(BuildId id, String name) {
    List<String> places = new ArrayList<>();
    for (String cache : caches) {
      places.add(cache + "/.build-id/" + id.asPath() + "/" + name);
      places.add(cache + "/.build-id/" + id.asPath());
    }
    return places;
  }

  /** The debug file of a build, from the build-id folders. */
  public @Nullable ElfFile debugFile(BuildId id) {
    List<String> places = new ArrayList<>();
    places.add(symfs + DEBUG_FOLDER + "/.build-id/" + id.asPath() + ".debug");
    places.addAll(cached(id, "debug"));
    for (String path : places) {
      ElfFile file = open(path);
      if (file != null && isBuild(file, id)) {
        return file;
      }
    }
    return null;
  }

  @Nullable ElfFile debugFile(ElfFile file, String name) {
    BuildId id = file.buildId();
    ElfFile found = id == null ? null : debugFile(id);
    try {
      return found != null ? found : linkedDebugFile(file, name);
    } catch (Malformed badLink) {
      return null;
    }
  }

  private @Nullable ElfFile linkedDebugFile(ElfFile file, String name) {
    Cursor link = new Cursor(file.bytes(".gnu_debuglink"));
    if (!link.hasRemaining()) {
      return null;
    }
    String linked = link.string();
    long checksum = link.seek((link.position() + 3) & ~3).u32();
    String folder = name.substring(0, name.lastIndexOf('/') + 1);
    BuildId id = file.buildId();
    for (String place : List.of(folder, folder + ".debug/", DEBUG_FOLDER + folder)) {
      ElfFile debug = (place + linked).equals(name) ? null : open(symfs + place + linked);
      if (debug != null && (id != null ? isBuild(debug, id) : checksum(debug) == checksum)) {
        return debug;
      }
    }
    return null;
  }

  private static long checksum(ElfFile file) {
    CRC32 crc = new CRC32();
    MappedFile content = file.content();
    long step = 1 << 30;
    for (long at = 0; at < content.size(); at += step) {
      crc.update(content.window(at, Math.min(step, content.size() - at), ByteOrder.BIG_ENDIAN));
    }
    return crc.getValue();
  }

  private static boolean isBuild(ElfFile file, BuildId wanted) {
    BuildId id = file.buildId();
    return id != null && id.matches(wanted);
  }

  /** The ELF file at a path of this machine, if there is a readable one. */
  public static @Nullable ElfFile open(String path) {
    try {
      return Archives.isPackedModule(path)
          ? ElfFile.of(Archives.module(path))
          : ElfFile.open(Text.path(path));
    } catch (IOException | Malformed unusable) {
      return null;
    }
  }
}
