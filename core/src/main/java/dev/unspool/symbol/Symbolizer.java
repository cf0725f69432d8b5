package dev.unspool.symbol;

import dev.unspool.dwarf.info.SourceFrame;
import dev.unspool.elf.Binary;
import dev.unspool.elf.BinaryFinder;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.elf.JitLoad;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Names the addresses of one recording. Threads may share it. A missing or damaged file gives no
 * names, never an error.
 *
 * <p>Addresses are relative, as {@link Binary.Kind} defines. The caller moves a return address back
 * by one, so that it lies within the call.
 */
public final class Symbolizer {
  private final BinaryFinder finder;
  private final Map<Image, ImageNames> images = new ConcurrentHashMap<>();
  private final Map<Binary, PerfMap> perfMaps = new ConcurrentHashMap<>();
  private final Map<Binary, Symbol> kernelCode = new ConcurrentHashMap<>();
  private KernelSource kernelSource = new KernelSource(null, null, "_text", 0);
  private @Nullable Binary kernelBinary;
  private @Nullable KernelNames kernelNames;

  public Symbolizer(BinaryFinder finder) {
    this.finder = finder;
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
      kernelCode.put(binary, new Symbol(binary.name(), start, size));
    }
  }

  public @Nullable Symbol symbol(Binary binary, long relative) {
    return switch (binary.kind()) {
      case FILE, VDSO -> fileSymbol(binary, relative);
      case KERNEL -> kernelNames().symbol(relative);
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

  private static Symbol generatedSymbol(JitLoad code) {
    return new Symbol(code.name(), code.codeOffset(), code.size());
  }

  private @Nullable Symbol fileSymbol(Binary binary, long relative) {
    Placed placed = place(binary, relative);
    return placed == null ? null : placed.symbol(relative);
  }

  private @Nullable Symbol moduleSymbol(Binary binary, long address) {
    Symbol whole = kernelCode.get(binary);
    boolean isModule = binary.name().startsWith("/") || binary.name().startsWith("[");
    if (!isModule) {
      return whole; // a BPF program or a trampoline, which the kernel announced by name
    }
    Symbol listed = kernelNames().moduleSymbol(binary.shortName(), address);
    boolean inside =
        listed != null
            && (whole == null || Long.compareUnsigned(listed.start(), whole.start()) >= 0);
    return inside ? listed : fileSymbol(binary, address);
  }

  /** The image behind an address, if it has one. */
  private @Nullable Placed place(Binary binary, long relative) {
    if (binary.kind() == Binary.Kind.KERNEL) {
      return kernelNames().vmlinux();
    }
    Image image = binary.image();
    if (image == null) {
      return null;
    }
    ImageNames names = images.computeIfAbsent(image, ImageNames::new);
    if (binary.kind() == Binary.Kind.MODULE) {
      Symbol whole = kernelCode.get(binary);
      return whole == null ? null : new Placed(names, whole.start());
    }
    long address = image.file().addressOf(relative);
    return address == ElfFile.NO_ADDRESS ? null : new Placed(names, relative - address);
  }

  private synchronized KernelNames kernelNames() {
    if (kernelNames == null) {
      kernelNames = new KernelNames(kernelSource, kernelBinary, finder);
    }
    return kernelNames;
  }

  private PerfMap readPerfMap(Binary binary) {
    TextTable text = TextTable.read(finder.symfs() + binary.name());
    return new PerfMap(text.hasLine() ? text : TextTable.read(binary.name()));
  }
}
