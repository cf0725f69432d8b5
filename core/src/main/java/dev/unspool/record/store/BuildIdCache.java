package dev.unspool.record.store;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.unspool.base.Failure;
import dev.unspool.base.FileTree;
import dev.unspool.base.MappedFile;
import dev.unspool.base.Text;
import dev.unspool.base.TreePath;
import dev.unspool.base.Trust;
import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.FileIdentity;
import dev.unspool.elf.Fingerprint;
import dev.unspool.elf.Image;
import dev.unspool.linux.Proc;
import dev.unspool.record.mapping.LoadedImage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps sampled binaries where perf does, so that their names outlive a rebuild or a container. */
final class BuildIdCache {
  private static final long WINDOW = 1 << 30;

  /** A larger file is linked and not copied, though it may then be overwritten in place. */
  private static final long LARGEST_COPY = 64 << 20;

  private final Consumer<String> warnings;
  private @Nullable String root;

  /** {@code root} is null for no cache. */
  BuildIdCache(@Nullable String root, Consumer<String> warnings) {
    this.root = root;
    this.warnings = warnings;
  }

  /** For a binary's first sample, so that even a recorder that is killed has kept its file. */
  void addFile(Binary binary) {
    if (binary.kind() == Binary.Kind.FILE && binary.identity().isVerifiable()) {
      add(binary, binary.buildId());
    }
  }

  /** For the end of a recording, since the kernel takes long to list its symbols. */
  void addKernelCode(Binary binary, BuildId id) {
    if (binary.kind() == Binary.Kind.KERNEL || binary.kind() == Binary.Kind.VDSO) {
      add(binary, id);
    }
  }

  private void add(Binary binary, @Nullable BuildId id) {
    String cache = root;
    try {
      if (cache != null) {
        add(cache, binary, id);
      }
    } catch (IOException problem) {
      String attempt = binary.name() + " is not kept in " + cache;
      warnings.accept(new Failure(attempt, problem).message() + "; -N leaves the cache alone");
      if (cache != null && !(Files.isWritable(Text.path(cache)) && Trust.allowsCache(cache))) {
        root = null; // nor would any other be
      }
    }
  }

  private static void add(String cache, Binary binary, @Nullable BuildId id) throws IOException {
    if (!Trust.allowsCache(cache)) {
      throw new IOException("it is not root's alone");
    }
    Image image = binary.kind().isKernel() ? null : binary.image();
    if (id == null) {
      Path entry = Text.path(cache + "/" + binary.identity().cachePath());
      if (image != null && !Files.exists(entry)) {
        // A file that was too large for a snapshot may have been overwritten since it was mapped.
        copy(image.file().content(), entry);
        ElfFile kept = ElfFile.at(TreePath.local(Text.name(entry)));
        if (kept == null || Fingerprint.of(kept) != binary.identity().fingerprint()) {
          Files.delete(entry);
        }
      }
      return;
    } else if (image == null && binary.kind() != Binary.Kind.KERNEL) {
      return;
    }
    Path link = Text.path(cache + "/.build-id/" + id.asPath());
    if (!Files.isDirectory(link)) {
      Path folder = Text.path(cache + "/" + FileTree.normal(binary.name()) + "/" + id.hex());
      Path links = Files.createDirectories(link.resolveSibling(""));
      Files.createDirectories(folder);
      Files.deleteIfExists(link);
      Files.createSymbolicLink(link, links.relativize(folder));
    }
    if (image != null) {
      addBuild(
          cache,
          image.file(),
          binary,
          link.resolve(binary.kind() == Binary.Kind.VDSO ? "vdso" : "elf"));
    } else if (!Files.exists(link.resolve("kallsyms"))) {
      byte[] symbols = Proc.bytes("/proc/kallsyms", Integer.MAX_VALUE);
      copy(MappedFile.of(ByteBuffer.wrap(symbols)), link.resolve("kallsyms"));
    }
  }

  /** perf has one place for a build. Its other layouts, and partial copies, go beside that. */
  private static void addBuild(String cache, ElfFile file, Binary binary, Path usual)
      throws IOException {
    ElfFile present = ElfFile.at(TreePath.local(Text.name(usual)));
    boolean isVacant = present == null || !Objects.equals(present.buildId(), file.buildId());
    if (isVacant && file.section(LoadedImage.TEXT) == null) {
      keep(file, binary, usual);
    } else if (!isSame(present, file)) {
      Path other =
          Text.path(
              cache + "/" + FileIdentity.of(binary.buildId(), Fingerprint.of(file)).cachePath());
      if (!isSame(ElfFile.at(TreePath.local(Text.name(other))), file)) {
        keep(file, binary, other);
      }
    }
  }

  private static boolean isSame(@Nullable ElfFile found, ElfFile file) {
    return found != null
        && Objects.equals(found.buildId(), file.buildId())
        && Fingerprint.of(found) == Fingerprint.of(file);
  }

  private static void keep(ElfFile file, Binary binary, Path entry) throws IOException {
    // A package manager replaces files, where cp and patchelf write into them.
    boolean mayLink = binary.name().startsWith("/usr/") || file.content().size() > LARGEST_COPY;
    Files.deleteIfExists(entry);
    if (!(mayLink && link(binary.name(), file, entry))) {
      copy(file.content(), entry);
    }
  }

  /** A hard link costs nothing, where the file is still at its path and on the cache's disk. */
  private static boolean link(String name, ElfFile file, Path entry) {
    try {
      if (isSame(ElfFile.at(TreePath.local(name)), file)) {
        Files.createLink(entry, Text.path(name).toRealPath());
        return true;
      }
    } catch (IOException otherDisk) {
      // It is copied.
    }
    return false;
  }

  /** The copy is private: the kernel's addresses, or a container's files, are not everyone's. */
  private static void copy(MappedFile content, Path entry) throws IOException {
    Path partial =
        Files.createDirectories(entry.resolveSibling("")).resolve("partial." + System.nanoTime());
    try (FileChannel out = OutputFile.createPrivate(partial)) {
      for (long at = 0; at < content.size(); ) {
        long size = Math.min(WINDOW, content.size() - at);
        at += out.write(content.window(at, size, ByteOrder.nativeOrder()));
      }
      Files.move(partial, entry, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
