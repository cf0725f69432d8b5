package dev.unspool.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.unspool.analysis.Analysis;
import dev.unspool.base.Cursor;
import dev.unspool.base.FileTree;
import dev.unspool.base.MappedFile;
import dev.unspool.base.Text;
import dev.unspool.base.WholeFile;
import dev.unspool.base.Zip;
import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.FileSearch;
import dev.unspool.elf.Fingerprint;
import dev.unspool.elf.Image;
import dev.unspool.elf.JitDump;
import dev.unspool.finder.BinaryFinder;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Lays out the files that an analysis has used where a search under one root will find them. */
public final class Packer {
  /** The same files give the same archive. */
  private static final LocalDateTime FIXED_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

  private final Analysis analysis;
  private final Map<String, MappedFile> members = new LinkedHashMap<>();
  private final Map<String, Long> layouts = new HashMap<>(); // of the file in each build's place
  private final Set<String> refusedNames = new HashSet<>();

  /** The analysis has been run into {@link NeededFiles}. */
  public Packer(List<MappedFile> recording, Analysis analysis) {
    this.analysis = analysis;
    mark(Archive.FIRST_VERSION);
    for (Binary binary : analysis.binaries().all()) {
      if (analysis.symbolizer().lacks(binary) && !binary.identity().isVerifiable()) {
        refusedNames.add(binary.name());
      }
    }
    for (int i = 0; i < recording.size(); i++) {
      members.put(Archive.recordingMember(i, recording.size()), recording.get(i));
    }
    for (Binary binary : analysis.binaries().all()) {
      add(binary);
    }
    Image vmlinux = analysis.symbolizer().vmlinuxInUse();
    if (vmlinux != null) {
      members.put(Archive.VMLINUX, vmlinux.file().content());
      addDebugFiles(vmlinux, vmlinux.name());
    }
  }

  private void mark(String version) {
    members.put(Archive.MARK, MappedFile.of(ByteBuffer.wrap(Text.encode(version + "\n"))));
  }

  /** How many files come with the recording. */
  public long fileCount() {
    return members.keySet().stream().filter(name -> !name.startsWith(Archive.RECORDING)).count()
        - 1;
  }

  private void add(Binary binary) {
    ByteBuffer list = analysis.symbolizer().listInUse(binary);
    if (list != null && !list.equals(binary.perfMap())) { // the recording has that one
      String name = binary.kind().isKernel() ? Archive.KALLSYMS : rooted(ownPath(binary));
      members.put(name, MappedFile.of(list));
    }
    switch (binary.kind()) {
      case FILE, VDSO, MODULE -> {
        Image image = binary.wasSought() ? binary.image() : null;
        if (image != null) {
          addFile(binary, image.file());
          addDebugFiles(image, binary.name());
        }
      }
      case JIT_LOAD -> addJitDump(binary.name());
      case KERNEL, JIT, LANGUAGE, MEMORY -> {}
    }
  }

  private void addFile(Binary binary, ElfFile file) {
    int member = binary.name().indexOf(FileSearch.IN_ZIP);
    String container = member < 0 ? null : binary.name().substring(0, member);
    Zip zip =
        container == null || binary.identity().isVerifiable()
            ? null
            : analysis.binaries().finder().zipAt(container);
    if (container != null && zip != null) { // it takes all of it to tell which member was mapped
      members.put(rooted(container), zip.content());
    } else {
      members.put(rooted(placeOf(binary, file)), file.content());
    }
  }

  /** Several builds can have had one path, so those with an id go where perf's cache has them. */
  private String placeOf(Binary binary, ElfFile file) {
    boolean isVdso = binary.kind() == Binary.Kind.VDSO;
    BuildId id = binary.buildId();
    if (id != null) {
      long layout = Fingerprint.of(file);
      if (layouts.computeIfAbsent(id.hex(), _ -> layout) == layout) {
        return "/.debug/.build-id/" + id.asPath() + (isVdso ? "/vdso" : "/elf");
      }
    }
    if (Fingerprint.isKnown(binary.identity().fingerprint())) {
      mark(Archive.SECOND_VERSION);
      return "/.debug/" + binary.identity().cachePath();
    }
    return isVdso ? BinaryFinder.vdsoPath(file.wordSize()) : ownPath(binary);
  }

  /** An archive has no dates, so there a file must not lie where one that was refused is sought. */
  private String ownPath(Binary binary) {
    if (!refusedNames.contains(binary.name())) {
      return binary.name();
    }
    mark(Archive.SECOND_VERSION);
    return BinaryFinder.pathOfOne(binary);
  }

  /** {@code path} is one of those that the image was known by. */
  private void addDebugFiles(Image image, String path) {
    ElfFile debug = image.debugFile();
    BuildId id = image.file().buildId();
    if (debug != null && id != null) {
      members.put(rooted(id.debugPath()), debug.content());
    } else if (debug != null) {
      String linked = new Cursor(image.file().bytes(".gnu_debuglink")).string();
      members.put(rooted(path + "/../.debug/" + linked), debug.content());
    }
    for (Map.Entry<String, ElfFile> part : image.parts().entrySet()) {
      boolean isPackage = part.getKey().equals(image.name() + ".dwp");
      members.put(rooted(isPackage ? path + ".dwp" : part.getKey()), part.getValue().content());
    }
  }

  private void addJitDump(String path) {
    JitDump dump =
        members.containsKey(rooted(path)) ? null : analysis.binaries().finder().jitDump(path);
    if (dump != null) {
      members.put(rooted(path), dump.content());
    }
  }

  private static String rooted(String path) {
    return Archive.ROOT + FileTree.normal(path);
  }

  public void write(String path) {
    WholeFile.write(path, this::writeTo);
  }

  private void writeTo(OutputStream out) throws IOException {
    // In Latin-1 a name's bytes go out as they are.
    try (ZipOutputStream zip = new ZipOutputStream(out, ISO_8859_1)) {
      zip.setLevel(Deflater.BEST_SPEED);
      for (Map.Entry<String, MappedFile> member : members.entrySet()) {
        ZipEntry entry = new ZipEntry(new String(Text.encode(member.getKey()), ISO_8859_1));
        entry.setTimeLocal(FIXED_TIME);
        zip.putNextEntry(entry);
        member.getValue().stream().transferTo(zip);
      }
    }
  }
}
