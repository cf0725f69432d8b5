package dev.unspool.symbol;

import dev.unspool.base.TreePath;
import dev.unspool.elf.Binary;
import dev.unspool.elf.ElfFile;
import dev.unspool.finder.BinaryFinder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Where the kernel, its modules and its BPF programs lay. Threads may share it. */
public final class KernelMap {
  // Where merged profiles have a kernel's _text and a module's start, wherever those were loaded.
  private static final long PORTABLE_KERNEL = 0xffff_ffff_8100_0000L;
  private static final long PORTABLE_MODULE = 0xffff_0000_0000_0000L;
  private static final long MAX_MODULE_SIZE = 1L << 32;
  private static final String TEXT = "_text";

  private final BinaryFinder finder;
  private final Map<Binary, List<Symbol>> loads = new HashMap<>();
  private final Map<Binary, KernelNames> portableKernels = new ConcurrentHashMap<>();
  private KernelSource source;
  private @Nullable Binary kernel;
  private volatile @Nullable KernelNames names;

  KernelMap(BinaryFinder finder, @Nullable TreePath kallsyms, @Nullable TreePath vmlinux) {
    this.finder = finder;
    source = new KernelSource(kallsyms, vmlinux, TEXT, 0);
  }

  synchronized KernelSource source() {
    return source;
  }

  /** To be called when the kernel's MMAP record is met, before its addresses are asked for. */
  public synchronized void loaded(KernelSource newSource) {
    source = newSource;
    names = null;
  }

  /** Says where the kernel, a module or a BPF program lies. */
  public synchronized void added(Binary binary, long start, long size) {
    if (binary.kind() == Binary.Kind.KERNEL) {
      kernel = binary; // whose build id leads to the names of the modules too
      names = null;
    } else {
      loads
          .computeIfAbsent(binary, _ -> new ArrayList<>())
          .add(new Symbol(binary.name(), start, size));
    }
  }

  public synchronized boolean knowsLoadAddress(Binary binary) {
    return portableKernels.containsKey(binary)
        || (source.referenceAddress() != 0 && source.referenceSymbol().equals(TEXT));
  }

  /** What an address of the kernel or a module would be in every boot, or 0 if that is unknown. */
  public synchronized long portableAddress(Binary binary, long address) {
    if (binary.kind() == Binary.Kind.MODULE) {
      Symbol load = extent(binary, address);
      // Where the kernel hid its addresses, a module may seem to cover them all.
      long offset = load == null ? -1 : address - load.start();
      return offset >= 0 && offset < MAX_MODULE_SIZE ? offset + PORTABLE_MODULE : 0;
    } else if (portableKernels.containsKey(binary)) {
      return address;
    }
    return knowsLoadAddress(binary) && address != 0
        ? address - source.referenceAddress() + PORTABLE_KERNEL
        : 0;
  }

  /** Says that a binary's addresses are those of {@link #portableAddress}. */
  public synchronized void hasPortableAddresses(Binary binary) {
    if (binary.kind() == Binary.Kind.KERNEL) {
      KernelSource moved =
          new KernelSource(source.kallsyms(), source.vmlinux(), TEXT, PORTABLE_KERNEL);
      portableKernels.computeIfAbsent(binary, _ -> new KernelNames(moved, binary, finder));
    } else if (binary.kind() == Binary.Kind.MODULE && !loads.containsKey(binary)) {
      added(binary, PORTABLE_MODULE, MAX_MODULE_SIZE);
    }
  }

  /** A merged profile may have many kernels; a recording has one. */
  KernelNames namesOf(Binary binary) {
    KernelNames portable = portableKernels.get(binary);
    return portable != null ? portable : names();
  }

  KernelNames names() {
    KernelNames known = names;
    return known != null ? known : makeNames();
  }

  private synchronized KernelNames makeNames() {
    KernelNames known = names;
    if (known == null) {
      known = new KernelNames(source, kernel, finder);
      names = known;
    }
    return known;
  }

  /** The latest load of a module or a program that holds the address. */
  synchronized @Nullable Symbol extent(Binary binary, long address) {
    for (Symbol load : loads.getOrDefault(binary, List.of()).reversed()) {
      if (load.contains(address)) {
        return load;
      }
    }
    return null;
  }

  /** What kallsyms says of an address in a module. */
  @Nullable Symbol listed(Binary module, long address) {
    Symbol whole = extent(module, address);
    Symbol symbol = names().moduleSymbol(module.shortName(), address);
    return whole != null && symbol != null && whole.contains(symbol.start()) ? symbol : null;
  }

  /** A kernel may lay a module out otherwise than expected. Then kallsyms knows better. */
  @Nullable Placed placeModule(ImageNames file, Binary module, long address) {
    Symbol whole = extent(module, address);
    if (whole == null) {
      return null;
    }
    Placed expected = new Placed(file, whole.start());
    Symbol listed = listed(module, address);
    Symbol found = expected.symbol(address);
    if (listed == null || (found != null && found.start() == listed.start())) {
      return expected;
    }
    long linked = file.addressOf(listed.name());
    return linked == ElfFile.NO_ADDRESS ? null : new Placed(file, listed.start() - linked);
  }
}
