package dev.unspool.elf;

import dev.unspool.base.Lazy;
import dev.unspool.base.Text;
import dev.unspool.stack.Language;
import dev.unspool.stack.LanguageFrames;
import dev.unspool.stack.SourceFrame;
import java.nio.ByteBuffer;
import java.util.List;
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
    /** No code: its addresses stand for the frames of a {@link Language}. */
    LANGUAGE,
    /** Heap, stack and the like, and addresses that nothing maps. */
    MEMORY;

    public boolean countsFromFile() {
      return this == FILE || this == VDSO || this == JIT_LOAD;
    }

    public boolean isKernel() {
      return this == KERNEL || this == MODULE;
    }
  }

  /** The made-up mapping, and its one function, of the time that no sample stands for. */
  public static final String NOT_SAMPLED = "[not sampled]";

  /** Its address, in the first page, which no program can map. */
  public static final long NOT_SAMPLED_AT = 0x800;

  /** The outcome of the search. {@code problem} holds where there is no image. */
  record Search(@Nullable Image image, FileProblem problem) {}

  private final int number;
  private final Kind kind;
  private final String name;
  private final FileIdentity identity;
  private final Sighting sighting;
  private final Lazy<Search> search;

  // The thread that orders records sets these before any sample can refer to them.
  @Nullable JitLoad jitLoad;
  @Nullable ElfFile supplied;
  @Nullable LanguageFrames languageFrames;
  private @Nullable ByteBuffer perfMap;
  private @Nullable MappedCode firstCode;
  private volatile long succeeded = Long.MAX_VALUE;

  Binary(
      int number,
      Kind kind,
      String name,
      FileIdentity identity,
      Sighting sighting,
      Function<Binary, Search> searcher) {
    this.number = number;
    this.kind = kind;
    this.name = name;
    this.identity = identity;
    this.sighting = sighting;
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
      case FILE, VDSO, KERNEL, LANGUAGE, MEMORY -> base;
    };
  }

  public boolean isNotSampled() {
    return name.equals(NOT_SAMPLED);
  }

  /** Whether a user's list has it, by its path or by its short name. */
  public boolean isAmong(Set<String> names) {
    return names.contains(name) || names.contains(shortName());
  }

  /** The build id that the recording gives. */
  public @Nullable BuildId buildId() {
    return identity.buildId();
  }

  public FileIdentity identity() {
    return identity;
  }

  public Sighting sighting() {
    return sighting;
  }

  /** Its first executable mapping, if it comes from a recording. */
  public @Nullable MappedCode firstCode() {
    return firstCode;
  }

  /** Whether its offsets hold for a file of its build, as far as the recording can tell. */
  public boolean isLaidOutAs(ElfFile build) {
    return Fingerprint.isKnown(identity.fingerprint())
        ? Fingerprint.of(build) == identity.fingerprint()
        : firstCode == null || firstCode.fits(build);
  }

  public void mappedAs(MappedCode code) {
    firstCode = firstCode == null ? code : firstCode;
  }

  /** Spares it the search: a recorder has the very file that was mapped. */
  public void supply(ElfFile file) {
    supplied = supplied == null ? file : supplied;
  }

  public @Nullable ElfFile supplied() {
    return supplied;
  }

  /** The innermost function first, for an address in a binary of kind {@code LANGUAGE}. */
  public List<SourceFrame> languageFrame(long address) {
    return languageFrames == null || !Language.isFrame(address)
        ? List.of()
        : languageFrames.source(Language.frameAt(address));
  }

  /** The lines that the recording has for a binary of kind {@code JIT}. */
  public @Nullable ByteBuffer perfMap() {
    return perfMap;
  }

  /** For generated code, the earliest time of day at which another program can have had its pid. */
  public long succeeded() {
    return succeeded;
  }

  public void succeededAt(long timeOfDay) {
    succeeded = timeOfDay;
  }

  public void nameBy(ByteBuffer lines) {
    perfMap = lines;
  }

  /**
   * The process whose code a binary of kind {@code JIT} is. For other kinds, the first that mapped
   * it, or -1.
   */
  public int pid() {
    return sighting.pid();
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

  /** Why there is no {@link #image}, where there is none. */
  public FileProblem problem() {
    return search.get().problem();
  }

  /** True when there is no {@link #image} because the file at its path is another. */
  public boolean isMismatched() {
    return image() == null && problem().isMismatch();
  }

  @Override
  public String toString() {
    return name;
  }
}
