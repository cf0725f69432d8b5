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
import dev.unspool.elf.Image;
import dev.unspool.linux.Proc;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;

/** Keeps sampled binaries where perf does, so that their names outlive a rebuild or a container. */
final class BuildIdCache {
  private static final long WINDOW = 1 << 30;

  private final String root;

  BuildIdCache(String root) {
    this.root = root;
  }

  void addAll(Map<Binary, BuildId> ids, Consumer<String> warnings) {
    for (Map.Entry<Binary, BuildId> entry : ids.entrySet()) {
      try {
        add(entry.getKey(), entry.getValue());
      } catch (IOException problem) {
        String attempt = entry.getKey().name() + " is not kept in " + root;
        warnings.accept(new Failure(attempt, problem).message() + "; -N leaves the cache alone");
        if (!Files.isWritable(Text.path(root)) || !Trust.allowsCache(root)) {
          return; // nor would any other be
        }
      }
    }
  }

  private void add(Binary binary, BuildId id) throws IOException {
    if (!Trust.allowsCache(root)) {
      throw new IOException("it is not root's alone");
    }
    String name = binary.name();
    String folder = "/" + FileTree.normal(name) + "/" + id.hex();
    Path link = Text.path(root + "/.build-id/" + id.asPath());
    String kind =
        switch (binary.kind()) {
          case KERNEL -> "kallsyms";
          case VDSO -> "vdso";
          default -> "elf";
        };
    if (Files.exists(link.resolve(kind))) {
      return;
    }
    Path entry = Text.path(root + folder + "/" + kind);
    Image image = binary.kind().isKernel() ? null : binary.image();
    if (binary.kind() == Binary.Kind.KERNEL) {
      byte[] symbols = Proc.bytes("/proc/kallsyms", Integer.MAX_VALUE);
      copy(MappedFile.of(ByteBuffer.wrap(symbols)), entry);
    } else if (image == null) {
      return;
    } else if (!link(name, id, entry)) {
      copy(image.file().content(), entry);
    }
    Path links = Files.createDirectories(link.resolveSibling(""));
    Files.deleteIfExists(link);
    Files.createSymbolicLink(link, links.relativize(Text.path(root + folder)));
  }

  /** A hard link costs nothing, where the file is still at its path and on the cache's disk. */
  private static boolean link(String name, BuildId id, Path entry) throws IOException {
    ElfFile file = name.startsWith("/") ? ElfFile.at(TreePath.local(name)) : null;
    if (file == null || !file.isBuild(id)) {
      return false;
    }
    Files.createDirectories(entry.resolveSibling(""));
    try {
      Files.createLink(entry, Text.path(name).toRealPath());
      return true;
    } catch (IOException otherDisk) {
      return false;
    }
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
