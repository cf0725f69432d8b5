package dev.unspool;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.finder.Debuginfod;
import dev.unspool.input.SearchPaths;
import dev.unspool.pipeline.StackOptions;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where binaries are looked for, and how stacks are made. Each method gives a changed copy.
 *
 * <p>By default a binary is sought at its recorded path, in the system's debug folders and in
 * perf's cache, {@code ~/.debug}. One whose build id is not the recorded one is never used. If a
 * path that is given here does not exist, reading fails.
 */
public final class Options {
  private @Nullable String symfs;
  private List<String> debugFolders = List.of();
  private @Nullable String kallsyms;
  private @Nullable String vmlinux;
  private String servers = "";
  private int maxDepth = StackOptions.UNLIMITED;
  private boolean joins;
  private boolean isStrict;
  private boolean hasInlines = true;
  private Consumer<String> warnings = _ -> {};

  private Options() {}

  /** Returns the options that the command line has when it is given none. */
  public static Options defaults() {
    return new Options();
  }

  private Options with(Consumer<Options> change) {
    Options copy = new Options();
    copy.symfs = symfs;
    copy.debugFolders = debugFolders;
    copy.kallsyms = kallsyms;
    copy.vmlinux = vmlinux;
    copy.servers = servers;
    copy.maxDepth = maxDepth;
    copy.joins = joins;
    copy.isStrict = isStrict;
    copy.hasInlines = hasInlines;
    copy.warnings = warnings;
    change.accept(copy);
    return copy;
  }

  /** Looks for binaries under this folder, which stands for the recorded machine's root. */
  public Options withSymfs(Path root) {
    return with(copy -> copy.symfs = nameOf(root));
  }

  /** Also searches this folder by build id, after any that were given before. */
  public Options withDebugFolder(Path folder) {
    List<String> folders = new ArrayList<>(debugFolders);
    folders.add(nameOf(folder));
    return with(copy -> copy.debugFolders = folders);
  }

  /** Takes the kernel's names from this copy of {@code /proc/kallsyms}. */
  public Options withKallsyms(Path file) {
    return with(copy -> copy.kallsyms = nameOf(file));
  }

  /** Takes the kernel's names and lines from this image. */
  public Options withVmlinux(Path file) {
    return with(copy -> copy.vmlinux = nameOf(file));
  }

  /**
   * Asks this debuginfod server, after any that were given before, for what is not found here. The
   * cache and the time-outs follow elfutils' environment variables.
   */
  public Options withDebuginfod(URI server) {
    return with(copy -> copy.servers = servers + " " + server);
  }

  /**
   * Keeps only so many of a stack's innermost frames, not counting inlined ones.
   *
   * @throws IllegalArgumentException if {@code frames} is negative
   */
  public Options withMaxDepth(int frames) {
    if (frames < 0) {
      throw new IllegalArgumentException("a depth of " + frames + " frames");
    }
    return with(copy -> copy.maxDepth = Math.min(frames, StackOptions.UNLIMITED));
  }

  /** Sets whether a stack that outran its dump is completed from an earlier one; off by default. */
  public Options withJoining(boolean on) {
    return with(copy -> copy.joins = on);
  }

  /** Sets whether stacks have {@linkplain Origin#isInferred inferred} frames; on by default. */
  public Options withInferredFrames(boolean on) {
    return with(copy -> copy.isStrict = !on);
  }

  /** Sets whether inlined functions have frames; on by default. */
  public Options withInlines(boolean on) {
    return with(copy -> copy.hasInlines = on);
  }

  /**
   * Tells this listener, on any thread, of what was wrong with an input that could still be read:
   * damaged stretches, lost samples, failed downloads. By default no one is told.
   */
  public Options withWarnings(Consumer<String> listener) {
    return with(copy -> copy.warnings = listener);
  }

  static String nameOf(Path path) {
    if (!path.getFileSystem().equals(FileSystems.getDefault())) {
      throw new IllegalArgumentException(path.toUri() + " is not on the default file system");
    }
    return Text.name(path.toAbsolutePath());
  }

  /** For an input. A mistyped path must not pass for missing names. */
  SearchPaths existingPlaces() {
    List<@Nullable String> names = new ArrayList<>(debugFolders);
    Collections.addAll(names, symfs, kallsyms, vmlinux);
    for (String name : names) {
      if (name != null && !Files.exists(Text.path(name))) {
        throw new Failure("cannot use " + name + ": No such file or directory");
      }
    }
    return places();
  }

  SearchPaths places() {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.put("DEBUGINFOD_URLS", servers);
    return SearchPaths.local(
        symfs,
        debugFolders,
        SearchPaths.usualCache(environment::get),
        kallsyms,
        vmlinux,
        Debuginfod.of(environment, warnings::accept));
  }

  StackOptions stacks() {
    return new StackOptions(maxDepth, Set.of())
        .joining(joins)
        .with(StackOptions.Flag.STRICT, isStrict);
  }

  boolean hasInlines() {
    return hasInlines;
  }

  void warn(List<String> all) {
    all.forEach(warnings);
  }
}
