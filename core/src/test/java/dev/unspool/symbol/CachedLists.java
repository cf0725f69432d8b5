package dev.unspool.symbol;

import dev.unspool.base.DiskCache;
import dev.unspool.base.FileTree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The fuzzer's way to the cache and to the running kernel's list, which are read from files. */
public final class CachedLists {
  private static final String CACHED = "cached";
  private static final String KALLSYMS = "proc/kallsyms";
  private static final String BOOT = "proc/sys/kernel/random/boot_id";

  private CachedLists() {}

  /** Both as a file of the cache and as the list. */
  public static void read(byte[] input) {
    try {
      Path root = Files.createTempDirectory("lists");
      Files.createDirectories(root.resolve(BOOT).getParent());
      for (String file : List.of(CACHED, KALLSYMS, BOOT)) {
        Files.write(root.resolve(file), input);
      }
      try {
        read(root.toString());
      } finally {
        Files.delete(root.resolve(CACHED));
        Files.delete(root.resolve(KALLSYMS));
        for (Path path = root.resolve(BOOT); path.startsWith(root); path = path.getParent()) {
          Files.delete(path);
        }
      }
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    }
  }

  private static void read(String root) {
    var _ = new DiskCache(root, 1).get(CACHED, "source", FileTree.LOCAL);
    RunningKernel kernel = new RunningKernel(root, DiskCache.NONE);
    KernelCode code = kernel.code();
    Kallsyms modules = kernel.modules();
    long text = code == null ? 0 : code.addressOf("_text");
    for (long address : new long[] {0, text, text + 0x110, 0xffffffffc0000000L, -1}) {
      var _ = code == null ? null : code.at(address);
      var _ = modules.at("[fs]", address);
    }
  }
}
