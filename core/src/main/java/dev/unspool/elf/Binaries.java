package dev.unspool.elf;

import dev.unspool.stack.LanguageFrames;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The binaries of one recording, each once. Only the thread that orders records adds to it, but any
 * may read it.
 */
public final class Binaries {
  /** The number of the binary that stands for every address that nothing maps. */
  public static final int UNKNOWN = 0;

  private final FileSearch finder;
  private volatile Binary[] all = new Binary[16];
  private volatile int count;
  private final Map<String, Binary> byIdentity = new HashMap<>();
  private final Map<String, Image> images = new ConcurrentHashMap<>();
  private @Nullable LanguageFrames languageFrames;

  public Binaries(FileSearch finder) {
    this.finder = finder;
    intern(Binary.Kind.MEMORY, "[unknown]", null, 0, 0);
  }

  public FileSearch finder() {
    return finder;
  }

  /** What the addresses in its binaries of kind {@code LANGUAGE} stand for. */
  public LanguageFrames languageFrames() {
    languageFrames = languageFrames != null ? languageFrames : new LanguageFrames();
    return languageFrames;
  }

  public Binary get(int number) {
    return all[Objects.checkIndex(number, count)];
  }

  public List<Binary> all() {
    int known = count;
    return List.of(Arrays.copyOf(all, known));
  }

  /** The one binary of this name and identity. Only its first sighting is kept. */
  public Binary intern(Binary.Kind kind, String name, FileIdentity identity, Sighting sighting) {
    Binary binary = known(kind, name, identity);
    if (binary == null) {
      binary = add(kind, name, identity, sighting);
      byIdentity.put(keyOf(kind, name, identity), binary);
    }
    return binary;
  }

  /** The same where nothing more is known. */
  public Binary intern(
      Binary.Kind kind, String name, @Nullable BuildId buildId, long inode, int pid) {
    FileIdentity identity = new FileIdentity(buildId, Fingerprint.NONE, inode, 0, 0);
    return intern(kind, name, identity, Sighting.in(pid));
  }

  public @Nullable Binary known(Binary.Kind kind, String name, FileIdentity identity) {
    return byIdentity.get(keyOf(kind, name, identity));
  }

  private static String keyOf(Binary.Kind kind, String name, FileIdentity identity) {
    return kind + " " + identity.key() + " " + name;
  }

  /** A new binary for a piece of code from the jitdump at {@code path}. */
  public Binary add(String path, JitLoad code) {
    Binary binary =
        add(Binary.Kind.JIT_LOAD, path, FileIdentity.of(null, Fingerprint.NONE), Sighting.in(-1));
    binary.jitLoad = code;
    return binary;
  }

  /** A new binary for the code that one line of a process's perf map names. */
  public Binary add(Binary process, ByteBuffer line) {
    Binary binary = add(Binary.Kind.JIT, process.name(), process.identity(), process.sighting());
    binary.nameBy(line);
    return binary;
  }

  private Binary add(Binary.Kind kind, String name, FileIdentity identity, Sighting sighting) {
    Binary binary = new Binary(count, kind, name, identity, sighting, this::search);
    binary.languageFrames = kind == Binary.Kind.LANGUAGE ? languageFrames() : null;
    all = binary.number() < all.length ? all : Arrays.copyOf(all, 2 * all.length);
    all[binary.number()] = binary;
    count = binary.number() + 1;
    return binary;
  }

  private Binary.Search search(Binary binary) {
    ElfFile own = binary.jitLoad != null ? binary.jitLoad.asProgram() : binary.supplied;
    FileSearch.Found found =
        own != null ? new FileSearch.Found(own, FileProblem.ABSENT) : finder.find(binary);
    ElfFile file = found.file();
    Image image = file == null ? null : new Image(file, binary.name(), finder);
    if (file != null && file.buildId() != null) {
      Image first = images.putIfAbsent(file.buildId() + "-" + Fingerprint.of(file), image);
      image = first != null ? first : image;
    }
    return new Binary.Search(image, found.problem());
  }
}
