package dev.unspool.symbol;

import dev.unspool.base.Extent;
import dev.unspool.base.TreePath;
import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.elf.JitLoad;
import dev.unspool.elf.Section;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.stack.Language;
import dev.unspool.stack.SourceFrame;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Names the addresses of one recording. Threads may share it. A missing or damaged file gives no
 * names, never an error.
 *
 * <p>Addresses are relative, as {@link Binary.Kind} defines. The caller moves a return address back
 * by one, so that it lies within the call.
 */
public final class Symbolizer {
  /** Reading this many bytes of DWARF can take longer than all the rest of a run. */
  private static final int LARGE_DEBUG_INFO = 16 << 20;

  private final BinaryFinder finder;
  private final Map<Image, ImageNames> images = new ConcurrentHashMap<>();
  private final Map<Binary, PerfMap> perfMaps = new ConcurrentHashMap<>();

  private final KernelMap kernel;

  public Symbolizer(BinaryFinder finder) {
    this(finder, null, null);
  }

  /** {@code kallsyms} and {@code vmlinux} are files that the user names. */
  public Symbolizer(BinaryFinder finder, @Nullable TreePath kallsyms, @Nullable TreePath vmlinux) {
    this.finder = finder;
    kernel = new KernelMap(finder, kallsyms, vmlinux);
  }

  /** One that looks in the same places, and has been told nothing. */
  public Symbolizer blank() {
    return new Symbolizer(finder, kernel.source().kallsyms(), kernel.source().vmlinux());
  }

  /**
   * For a process that is still generating code: its perf map is read anew when it is next needed.
   */
  public void forgetPerfMaps() {
    perfMaps.clear();
  }

  public BinaryFinder finder() {
    return finder;
  }

  public KernelMap kernel() {
    return kernel;
  }

  public @Nullable Symbol symbol(Binary binary, long relative) {
    return switch (binary.kind()) {
      case FILE, VDSO -> fileSymbol(binary, relative);
      case KERNEL -> kernel.namesOf(binary).symbol(relative);
      case MODULE -> moduleSymbol(binary, relative);
      case JIT -> perfMaps.computeIfAbsent(binary, this::readPerfMap).at(relative);
      case JIT_LOAD -> generatedSymbol(Objects.requireNonNull(binary.jitLoad()));
      case MEMORY -> binary.isNotSampled() ? new Symbol(binary.name(), relative, 1) : null;
      case LANGUAGE -> languageSymbol(binary, relative);
    };
  }

  /** The code of a function that has no symbol, if an unwind table knows it. */
  public @Nullable Extent extent(Binary binary, long relative) {
    boolean isFile = binary.kind() == Binary.Kind.FILE || binary.kind() == Binary.Kind.VDSO;
    Placed placed = isFile ? place(binary, relative) : null;
    Extent code = placed == null ? null : placed.names().extent(relative - placed.shift());
    return placed == null || code == null
        ? null
        : new Extent(code.start() + placed.shift(), code.end() + placed.shift());
  }

  /** The innermost inlined function first and the physical one last; empty if unknown. */
  public List<SourceFrame> source(Binary binary, long relative) {
    return source(binary, relative, true);
  }

  /** The same chain as {@link #source} for less work: its frames need have no files and lines. */
  public List<SourceFrame> inlines(Binary binary, long relative) {
    return source(binary, relative, false);
  }

  private List<SourceFrame> source(Binary binary, long relative, boolean withLines) {
    if (binary.kind() == Binary.Kind.LANGUAGE) {
      return binary.languageFrame(relative);
    }
    JitLoad code = binary.jitLoad();
    if (code != null) {
      JitLoad.Line line = withLines ? code.lineAt(relative) : null;
      return line == null
          ? List.of()
          : List.of(
              new SourceFrame(code.name(), line.file(), line.number(), line.discriminator(), 0));
    }
    Placed placed = place(binary, relative);
    return placed == null ? List.of() : placed.names().levels(relative - placed.shift(), withLines);
  }

  /** By the sizes of its sections, none of which is read. */
  public boolean hasLargeDebugInfo(Binary binary) {
    Image image = binary.kind() == Binary.Kind.FILE ? binary.image() : null;
    Placed vmlinux = binary.kind() == Binary.Kind.KERNEL ? kernel.namesOf(binary).vmlinux() : null;
    image = vmlinux != null ? vmlinux.names().image : image;
    ElfFile file = image == null ? null : image.withSection(".debug_info");
    long size = 0;
    for (Section section : file == null ? List.<Section>of() : file.sections()) {
      size += section.name().contains("debug_") ? section.size() : 0;
    }
    return size >= LARGE_DEBUG_INFO;
  }

  /**
   * Takes a binary's relative addresses to the virtual ones of a file that the caller holds for it,
   * or to {@link ElfFile#NO_ADDRESS}.
   */
  public LongUnaryOperator addressesIn(ImageNames names, Binary binary) {
    if (binary.kind() == Binary.Kind.KERNEL) {
      long shift = kernel.namesOf(binary).place(names).shift();
      return relative -> relative - shift;
    }
    if (binary.kind() == Binary.Kind.MODULE) {
      return relative -> {
        Placed placed = kernel.placeModule(names, binary, relative);
        return placed == null ? ElfFile.NO_ADDRESS : relative - placed.shift();
      };
    }
    ElfFile given = names.image.file();
    BuildId id = binary.buildId();
    if (id != null && given.isBuild(id) && !binary.isLaidOutAs(given)) {
      Image mapped = binary.image(); // whose virtual addresses are the same
      return mapped != null ? mapped.file()::addressOf : _ -> ElfFile.NO_ADDRESS;
    }
    return given::addressOf;
  }

  /** The perf map or the kallsyms from which a binary's names have been taken so far, if any. */
  public @Nullable ByteBuffer listInUse(Binary binary) {
    if (binary.kind().isKernel()) {
      Kallsyms list = kernel.names().listInUse();
      return list == null ? null : list.content();
    }
    PerfMap map = perfMaps.get(binary);
    return map != null && map.content().hasRemaining() ? map.content() : null;
  }

  public @Nullable Image vmlinuxInUse() {
    return kernel.names().vmlinuxInUse();
  }

  /** One for each binary whose debug information has been needed so far and could not be read. */
  public List<String> debugWarnings() {
    List<@Nullable Image> used = new ArrayList<>(images.keySet());
    used.add(vmlinuxInUse());
    TreeSet<String> warnings = new TreeSet<>();
    for (Image image : used) {
      String warning = image == null ? null : image.debugWarning();
      if (warning != null) {
        warnings.add(warning);
      }
    }
    return List.copyOf(warnings);
  }

  /** Whether a binary's file or list has been needed, and was not found. */
  public boolean lacks(Binary binary) {
    boolean lacksImage = binary.wasSought() && binary.image() == null;
    return switch (binary.kind()) {
      case FILE, VDSO -> lacksImage;
      case KERNEL -> kernel.namesOf(binary).soughtInVain();
      case MODULE -> lacksImage && binary.name().startsWith("/") && !kernel.names().usesList();
      case JIT -> perfMaps.containsKey(binary) && listInUse(binary) == null;
      case JIT_LOAD, LANGUAGE, MEMORY -> false;
    };
  }

  private static @Nullable Symbol languageSymbol(Binary binary, long address) {
    List<SourceFrame> levels = binary.languageFrame(address);
    String name = levels.isEmpty() ? null : levels.getLast().function();
    return name == null
        ? null
        : new Symbol(name, address & -Language.FRAME_SIZE, Language.FRAME_SIZE);
  }

  private static Symbol generatedSymbol(JitLoad code) {
    return new Symbol(code.name(), code.codeOffset(), code.size());
  }

  private @Nullable Symbol fileSymbol(Binary binary, long relative) {
    Placed placed = place(binary, relative);
    return placed == null ? null : placed.symbol(relative);
  }

  private @Nullable Symbol moduleSymbol(Binary binary, long address) {
    if (!binary.name().startsWith("/") && !binary.name().startsWith("[")) {
      return kernel.extent(binary, address); // a BPF program or a trampoline, announced by its name
    }
    Symbol listed = kernel.listed(binary, address);
    return listed != null ? listed : fileSymbol(binary, address);
  }

  /** The image behind an address, if it has one. */
  private @Nullable Placed place(Binary binary, long relative) {
    if (binary.kind() == Binary.Kind.KERNEL) {
      return kernel.namesOf(binary).vmlinux();
    }
    Image image = binary.image();
    if (image == null) {
      return null;
    }
    ImageNames names = images.get(image);
    names = names != null ? names : images.computeIfAbsent(image, ImageNames::new);
    if (binary.kind() == Binary.Kind.MODULE) {
      return kernel.placeModule(names, binary, relative);
    }
    long address = image.file().addressOf(relative);
    return address == ElfFile.NO_ADDRESS ? null : new Placed(names, relative - address);
  }

  private PerfMap readPerfMap(Binary binary) {
    ByteBuffer stored = binary.perfMap();
    if (stored != null && stored.hasRemaining()) {
      return new PerfMap(stored);
    }
    for (TreePath path : finder.perfMapPlaces(binary)) {
      TextTable text = TextTable.readPlain(path);
      if (text.hasLine()) {
        return new PerfMap(text);
      }
    }
    return new PerfMap(TextTable.empty());
  }
}
