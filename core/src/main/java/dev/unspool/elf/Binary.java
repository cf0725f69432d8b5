package dev.unspool.elf;

import dev.unspool.base.Lazy;
import dev.unspool.base.Text;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Something that was mapped, as a recording names it. Its file is looked for on first use. */
public final class Binary {
  /** Frames in a file or the vdso count from the file's start; all others keep their address. */
  public enum Kind {
    FILE,
    VDSO,
    KERNEL,
    MODULE,
    /** Executable memory without a file: the generated code of one process. */
    JIT,
    /** One piece of such code that a jitdump describes. The dump is its file. */
    JIT_LOAD,
    /** Heap, stack and the like, and addresses that nothing maps. */
    MEMORY;

    public boolean countsFromFile() {
      return this == FILE || this == VDSO || this == JIT_LOAD;
    }

    public boolean isKernel() {
      return this == KERNEL || this == MODULE;
    }
  }

  /** The outcome of the search. {@code mismatch}: only a file of another build was found. */
  record Search(@Nullable Image image, boolean mismatch) {}

  private final int number;
  private final Kind kind;
  private final String name;
  private final @Nullable BuildId buildId;
  private final int pid;
  private final @Nullable JitLoad jitLoad;
  private final Lazy<Search> search;

  Binary(
      int number,
      Kind kind,
      String name,
      @Nullable BuildId buildId,
      int pid,
      @Nullable JitLoad jitLoad,
      Function<Binary, Search> searcher) {
    this.number = number;
    this.kind = kind;
    this.name = name;
    this.buildId = buildId;
    this.pid = pid;
    this.jitLoad = jitLoad;
    search = new Lazy<>(() -> searcher.apply(this));
  }

  /** Its index in {@link Binaries}. */
  public int number() {
    return number;
  }

  public Kind kind() {
    return kind;
  }

  /** The path, or a name such as {@code [vdso]}. */
  public String name() {
    return name;
  }

  /** What perf's reports call it: {@code libc.so.6}, {@code [ext4]}, {@code [JIT] tid 7}. */
  public String shortName() {
    String base = Text.baseName(name);
    return switch (kind) {
      case JIT, JIT_LOAD -> {
        String pid = base.replaceAll("\\D", "");
        yield pid.isEmpty() ? "[JIT]" : "[JIT] tid " + pid;
      }
      case MODULE ->
          base.contains(".ko")
              ? "[" + base.substring(0, base.indexOf(".ko")).replace('-', '_') + "]"
              : base;
      case FILE, VDSO, KERNEL, MEMORY -> base;
    };
  }

  /** Whether a user's list has it, by its path or by its short name. */
  public boolean isAmong(Set<String> names) {
    return names.contains(name) || names.contains(shortName());
  }

  /** The build id that the recording gives. */
  public @Nullable BuildId buildId() {
    return buildId;
  }

  /**
   * The process whose code a binary of kind {@code JIT} is. For other kinds, the first that mapped
   * it, or -1.
   */
  public int pid() {
    return pid;
  }

  /** The name and lines of a binary of kind {@code JIT_LOAD}. */
  public @Nullable JitLoad jitLoad() {
    return jitLoad;
  }

  public @Nullable Image image() {
    return search.get().image();
  }

  /** Whether anything has needed its {@link #image} so far. */
  public boolean wasSought() {
    return search.peek() != null;
  }

  /** True when there is no {@link #image} because the file at its path is of another build. */
  public boolean isMismatched() {
    return search.get().mismatch();
  }

  @Override
  public String toString() {
    return name;
  }
}
