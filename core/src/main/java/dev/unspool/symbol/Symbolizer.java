package dev.unspool.symbol;

import dev.unspool.dwarf.info.SourceFrame;
import dev.unspool.elf.Binary;
import dev.unspool.elf.BinaryFinder;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.elf.JitLoad;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
  // Where merged profiles have a kernel's _text and a module's start, wherever those were loaded.
  private static final long PORTABLE_KERNEL = 0xffff_ffff_8100_0000L;
  private static final long PORTABLE_MODULE = 0xffff_0000_0000_0000L;
  private static final long MAX_MODULE_SIZE = 1L << 32;
  private static final String TEXT = "_text";

  private final BinaryFinder finder;
  private final Map<Image, ImageNames> images = new ConcurrentHashMap<>();
  private final Map<Binary, PerfMap> perfMaps = new ConcurrentHashMap<>();
  private final Map<String, ByteBuffer> storedMaps = new ConcurrentHashMap<>();
  private final Map<Binary, List<Symbol>> kernelCode = new HashMap<>(); // each time it was loaded
  private final Map<Binary, KernelNames> portableKernels = new HashMap<>();
  private KernelSource kernelSource;
  private @Nullable Binary kernelBinary;
  private @Nullable KernelNames kernelNames;

  public Symbolizer(BinaryFinder finder) {
    this(finder, null, null);
  }

  /** {@code kallsyms} and {@code vmlinux} are files that the user names. */
  public Symbolizer(BinaryFinder finder, @Nullable String kallsyms, @Nullable String vmlinux) {
    this.finder = finder;
    kernelSource = new KernelSource(kallsyms, vmlinux, TEXT, 0);
  }

  /** One that looks in the same places, and has been told nothing. */
  public synchronized Symbolizer blank() {
    return new Symbolizer(finder, kernelSource.kallsyms(), kernelSource.vmlinux());
  }

  public BinaryFinder finder() {
    return finder;
  }

  /** Takes copies of perf maps, by their paths, in the place of the files. */
  public void perfMaps(Map<String, ByteBuffer> copies) {
    storedMaps.putAll(copies);
  }

  /** To be called when the kernel's MMAP record is met, before its addresses are asked for. */
  public synchronized void kernel(KernelSource source) {
    kernelSource = source;
    kernelNames = null;
  }

  /** Says where the kernel, a module or a BPF program lies. */
  public synchronized void kernelCode(Binary binary, long start, long size) {
    if (binary.kind() == Binary.Kind.KERNEL) {
      kernelBinary = binary; // whose build id leads to the names of the modules too
      kernelNames = null;
    } else {
      kernelCode
          .computeIfAbsent(binary, _ -> new ArrayList<>())
          .add(new Symbol(binary.name(), start, size));
    }
  }

  public synchronized boolean knowsLoadAddress(Binary kernel) {
    return portableKernels.containsKey(kernel)
        || (kernelSource.referenceAddress() != 0 && kernelSource.referenceSymbol().equals(TEXT));
  }

  /** What an address of the kernel or a module would be in every boot, or 0 if that is unknown. */
  public synchronized long portableAddress(Binary binary, long address) {
    if (binary.kind() == Binary.Kind.MODULE) {
      Symbol load = extent(binary, address);
      return load == null ? 0 : address - load.start() + PORTABLE_MODULE;
    } else if (portableKernels.containsKey(binary)) {
      return address;
    }
    return knowsLoadAddress(binary) && address != 0
        ? address - kernelSource.referenceAddress() + PORTABLE_KERNEL
        : 0;
  }

  /** Says that a binary's addresses are those of {@link #portableAddress}. */
  public synchronized void hasPortableAddresses(Binary binary) {
    if (binary.kind() == Binary.Kind.KERNEL) {
      KernelSource source =
          new KernelSource(kernelSource.kallsyms(), kernelSource.vmlinux(), TEXT, PORTABLE_KERNEL);
      portableKernels.computeIfAbsent(binary, _ -> new KernelNames(source, binary, finder));
    } else if (binary.kind() == Binary.Kind.MODULE && !kernelCode.containsKey(binary)) {
      kernelCode(binary, PORTABLE_MODULE, MAX_MODULE_SIZE);
    }
  }

  public @Nullable Symbol symbol(Binary binary, long relative) {
    return switch (binary.kind()) {
      case FILE, VDSO -> fileSymbol(binary, relative);
      case KERNEL -> kernelNames(binary).symbol(relative);
      case MODULE -> moduleSymbol(binary, relative);
      case JIT -> perfMaps.computeIfAbsent(binary, this::readPerfMap).at(relative);
      case JIT_LOAD -> generatedSymbol(Objects.requireNonNull(binary.jitLoad()));
      case MEMORY -> null;
    };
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
    JitLoad code = binary.jitLoad();
    if (code != null) {
      JitLoad.Line line = withLines ? code.lineAt(relative) : null;
      return line == null
          ? List.of()
          : List.of(
              new SourceFrame(code.name(), line.file(), line.number(), line.discriminator(), 0));
    }
    Placed placed = place(binary, relative);
    return placed == null ? List.of() : placed.names().source(relative - placed.shift(), withLines);
  }

  /**
   * Takes a binary's relative addresses to the virtual ones of a file that the caller holds for it,
   * or to {@link ElfFile#NO_ADDRESS}.
   */
  public LongUnaryOperator addressesIn(ImageNames names, Binary binary) {
    if (binary.kind() == Binary.Kind.KERNEL) {
      long shift = kernelNames().place(names).shift();
      return relative -> relative - shift;
    }
    if (binary.kind() == Binary.Kind.MODULE) {
      return relative -> {
        Placed placed = placeModule(names, binary, relative);
        return placed == null ? ElfFile.NO_ADDRESS : relative - placed.shift();
      };
    }
    return names.image.file()::addressOf;
  }

  /** The perf map or the kallsyms from which a binary's names have been taken so far, if any. */
  public @Nullable ByteBuffer listInUse(Binary binary) {
    if (binary.kind().isKernel()) {
      Kallsyms list = kernelNames().listInUse();
      return list == null ? null : list.content();
    }
    PerfMap map = perfMaps.get(binary);
    return map != null && map.content().hasRemaining() ? map.content() : null;
  }

  public @Nullable Image vmlinuxInUse() {
    return kernelNames().vmlinuxInUse();
  }

  /** Whether a binary's file or list has been needed, and was not found. */
  public boolean lacks(Binary binary) {
    boolean lacksImage = binary.wasSought() && binary.image() == null;
    return switch (binary.kind()) {
      case FILE, VDSO -> lacksImage;
      case KERNEL -> kernelNames(binary).soughtInVain();
      case MODULE -> lacksImage && binary.name().startsWith("/") && listInUse(binary) == null;
      case JIT -> perfMaps.containsKey(binary) && listInUse(binary) == null;
      case JIT_LOAD, MEMORY -> false;
    };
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
      return extent(binary, address); // a BPF program or a trampoline, announced by its name
    }
    Symbol listed = listed(binary, address);
    return listed != null ? listed : fileSymbol(binary, address);
  }

  private @Nullable Symbol listed(Binary module, long address) {
    Symbol whole = extent(module, address);
    Symbol symbol = kernelNames().moduleSymbol(module.shortName(), address);
    return whole != null && symbol != null && whole.contains(symbol.start()) ? symbol : null;
  }

  private synchronized @Nullable Symbol extent(Binary binary, long address) {
    for (Symbol load : kernelCode.getOrDefault(binary, List.of()).reversed()) {
      if (load.contains(address)) {
        return load;
      }
    }
    return null;
  }

  /** The image behind an address, if it has one. */
  private @Nullable Placed place(Binary binary, long relative) {
    if (binary.kind() == Binary.Kind.KERNEL) {
      return kernelNames(binary).vmlinux();
    }
    Image image = binary.image();
    if (image == null) {
      return null;
    }
    ImageNames names = images.computeIfAbsent(image, ImageNames::new);
    if (binary.kind() == Binary.Kind.MODULE) {
      return placeModule(names, binary, relative);
    }
    long address = image.file().addressOf(relative);
    return address == ElfFile.NO_ADDRESS ? null : new Placed(names, relative - address);
  }

  /** A kernel may lay a module out otherwise than expected. Then kallsyms knows better. */
  private @Nullable Placed placeModule(ImageNames names, Binary module, long address) {
    Symbol whole = extent(module, address);
    if (whole == null) {
      return null;
    }
    Placed expected = new Placed(names, whole.start());
    Symbol listed = listed(module, address);
    Symbol found = expected.symbol(address);
    if (listed == null || (found != null && found.start() == listed.start())) {
      return expected;
    }
    long linked = names.addressOf(listed.name());
    return linked == ElfFile.NO_ADDRESS ? null : new Placed(names, listed.start() - linked);
  }

  private synchronized KernelNames kernelNames(Binary kernel) {
    KernelNames portable = portableKernels.get(kernel);
    return portable != null ? portable : kernelNames();
  }

  private synchronized KernelNames kernelNames() {
    if (kernelNames == null) {
      kernelNames = new KernelNames(kernelSource, kernelBinary, finder);
    }
    return kernelNames;
  }

  private PerfMap readPerfMap(Binary binary) {
    ByteBuffer stored = storedMaps.get(binary.name());
    if (stored != null) {
      return new PerfMap(TextTable.of(stored));
    }
    for (String path : finder.perfMapPlaces(binary.name())) {
      TextTable text = TextTable.readPlain(path);
      if (text.hasLine()) {
        return new PerfMap(text);
      }
    }
    return new PerfMap(TextTable.empty());
  }
}
