package dev.unspool.pipeline;

import dev.unspool.base.Zip;
import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.elf.Binary.Kind;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.FileIdentity;
import dev.unspool.elf.FileSearch;
import dev.unspool.elf.Fingerprint;
import dev.unspool.elf.MappedCode;
import dev.unspool.elf.Sighting;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.process.Mapping;
import dev.unspool.stack.Language;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells which binary an MMAP record of a process means. */
public final class MappedBinaries {
  private static final String VDSO = "[vdso]";

  private record KnownFile(MmapRecord.FileId id, Binary binary) {}

  private final Header header;
  private final Binaries binaries;
  private final Map<String, KnownFile> files = new HashMap<>();
  private final Map<Binary, Optional<Zip>> zips = new HashMap<>();

  public MappedBinaries(Header header, Binaries binaries) {
    this.header = header;
    this.binaries = binaries;
  }

  /** For a pipe that has brought further build ids. */
  void forget() {
    files.clear();
  }

  /** Of any mapping but one of generated code. A build maps the same few files over and over. */
  public Binary of(MmapRecord mmap, Sighting sighting) {
    KnownFile known = files.get(mmap.name());
    if (known != null && known.id().isSame(mmap.file())) {
      return known.binary();
    }
    Binary binary = identify(mmap, sighting);
    if (binary.kind() == Kind.FILE || mmap.isAnonymous()) {
      files.put(mmap.name(), new KnownFile(mmap.file(), binary));
    }
    return binary;
  }

  private Binary identify(MmapRecord mmap, Sighting sighting) {
    String name = mmap.name();
    MmapRecord.FileId file = mmap.file();
    if (name.equals(VDSO)) {
      BuildId compat = isNarrow(mmap) ? recordedId("[vdso32]") : null;
      BuildId id = compat != null ? compat : idOf(mmap, name);
      int wordSize = isNarrow(mmap) ? Integer.BYTES : Long.BYTES;
      return binaries.intern(
          Kind.VDSO, name, new FileIdentity(id, Fingerprint.NONE, 0, 0, wordSize), sighting);
    } else if (Language.isFrame(mmap.start()) && Language.mappedAs(name) != null) {
      return binaries.intern(Kind.LANGUAGE, name, null, 0, -1);
    } else if (!mmap.hasFile()) {
      return binaries.intern(Kind.MEMORY, name, null, 0, mmap.pid());
    }
    FileIdentity identity =
        new FileIdentity(idOf(mmap, name), file.fingerprint(), file.inode(), file.generation(), 0);
    return binaries.intern(Kind.FILE, name, identity, sighting);
  }

  /** Whether it is the vdso of a 32-bit process. */
  public static boolean isNarrow(MmapRecord mmap) {
    return mmap.name().equals(VDSO) && mmap.start() >>> 32 == 0;
  }

  /** Where a library lies in a zip file, as in Android's apps, the mapping is of that member. */
  Mapping mappingOf(MmapRecord mmap, Sighting sighting) {
    Binary binary = of(mmap, sighting);
    long offset = binary.kind() == Kind.VDSO ? 0 : mmap.offset();
    Zip zip = mmap.isExecutable() && offset != 0 ? zipOf(binary) : null;
    Zip.Stored member = zip == null ? null : zip.storedAt(offset);
    if (member != null) {
      String name = binary.name() + FileSearch.IN_ZIP + member.name();
      binary = binaries.intern(Kind.FILE, name, binary.identity(), sighting);
      offset -= member.start();
    }
    if (binary.kind() == Kind.FILE && mmap.isExecutable() && !mmap.isWritable()) {
      binary.mappedAs(new MappedCode(mmap.start(), mmap.length(), offset));
    }
    return new Mapping(mmap.start(), mmap.end(), offset, binary, mmap.isExecutable());
  }

  private @Nullable Zip zipOf(Binary binary) {
    String name = binary.name();
    if (binary.kind() != Kind.FILE
        || binary.identity().isVerifiable()
        || name.endsWith(".so")
        || name.contains(".so.")) {
      return null;
    }
    return zips.computeIfAbsent(binary, _ -> Optional.ofNullable(binaries.finder().zipAt(name)))
        .orElse(null);
  }

  /** The list of build ids has one for a path, where a fingerprint speaks of this very mapping. */
  @Nullable BuildId idOf(MmapRecord mmap, String name) {
    String own = mmap.file().buildId();
    boolean isExamined = mmap.file().fingerprint() != Fingerprint.NONE;
    return !own.isEmpty() ? new BuildId(own) : isExamined ? null : recordedId(name);
  }

  @Nullable BuildId recordedId(String name) {
    byte[] id = header.buildIds().get(name);
    for (int i = 0; id != null && i < id.length; i++) {
      if (id[i] != 0) { // simpleperf writes zeros for a file that has none
        return BuildId.of(id);
      }
    }
    return null;
  }
}
