package dev.unspool.symbol;

import dev.unspool.base.Lazy;
import dev.unspool.base.TreePath;
import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.elf.Notes;
import dev.unspool.finder.BinaryFinder;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the recorded kernel's kallsyms and vmlinux, and how far KASLR moved it from each. */
final class KernelNames {
  /** {@code shift} takes an address of the list to the recording's. */
  private record Listed(Kallsyms symbols, long shift) {}

  /** The same for the running kernel's list, which is read in parts. */
  private record Running(KernelCode code, Lazy<Kallsyms> modules, long shift) {}

  private final KernelSource source;
  private final @Nullable BuildId buildId;
  private final BinaryFinder finder;
  private final Lazy<Optional<Listed>> saved = new Lazy<>(this::findSaved);
  private final Lazy<Optional<Listed>> kallsyms = new Lazy<>(this::findKallsyms);
  private final Lazy<Optional<Placed>> vmlinux;
  private final Lazy<Optional<Running>> running = new Lazy<>(this::readRunning);

  /** {@code kernel} is null where the recording has not named it. */
  KernelNames(KernelSource source, @Nullable Binary kernel, BinaryFinder finder) {
    this.source = source;
    this.finder = finder;
    buildId = kernel == null ? null : kernel.buildId();
    vmlinux = new Lazy<>(() -> Optional.ofNullable(findVmlinux(kernel)));
  }

  @Nullable Symbol symbol(long address) {
    boolean vmlinuxFirst = source.kallsyms() == null && source.vmlinux() != null;
    Placed named = vmlinuxFirst ? vmlinux() : null;
    if (named != null) {
      return named.symbol(address);
    }
    Running own = running.get().orElse(null);
    Symbol function = own == null ? null : own.code().at(address - own.shift());
    if (own != null && function != null) {
      return function.movedBy(own.shift());
    }
    Listed listed = kallsyms.get().orElse(null);
    if (listed != null) {
      Symbol symbol = listed.symbols().at(Kallsyms.CORE, address - listed.shift());
      // Programs come and go, so only a list that the user vouches for can tell which lay where.
      boolean listsPrograms = source.kallsyms() != null && listed.shift() == 0;
      return symbol != null
          ? symbol.movedBy(listed.shift())
          : listsPrograms ? listed.symbols().at(Kallsyms.BPF, address) : null;
    }
    Placed image = vmlinux();
    return image == null ? null : image.symbol(address);
  }

  /** A list from another boot says nothing of where modules lay. */
  @Nullable Symbol moduleSymbol(String module, long address) {
    Running own = running.get().orElse(null);
    if (own != null && !isOfRecordedBoot(saved.get())) {
      return own.shift() == 0 ? own.modules().get().at(module, address) : null;
    }
    Listed listed = kallsyms.get().orElse(null);
    return listed == null || listed.shift() != 0 ? null : listed.symbols().at(module, address);
  }

  @Nullable Placed vmlinux() {
    return vmlinux.get().orElse(null);
  }

  /** The list, if one has been needed and was found. */
  @Nullable Kallsyms listInUse() {
    boolean isNeeded = kallsyms.peek() != null || running.peek() != null;
    Listed listed = isNeeded ? kallsyms.get().orElse(null) : null;
    return listed == null ? null : listed.symbols();
  }

  @Nullable Image vmlinuxInUse() {
    Placed placed = vmlinux.peek() == null ? null : vmlinux();
    return placed == null ? null : placed.names().image;
  }

  /** Whether there is a {@link #listInUse}. Unlike that, it never reads the whole list. */
  boolean usesList() {
    return (running.peek() != null && running.get().isPresent())
        || (kallsyms.peek() != null && kallsyms.get().isPresent());
  }

  boolean soughtInVain() {
    return kallsyms.peek() != null && !usesList() && vmlinuxInUse() == null;
  }

  /** Every boot of one build has the same code, wherever KASLR has put it. */
  private Optional<Running> readRunning() {
    boolean applies = source.kallsyms() == null && source.referenceAddress() != 0 && isRunning();
    RunningKernel kernel = new RunningKernel("", finder.diskCache());
    KernelCode code = applies ? kernel.code() : null;
    long reference = code == null ? ElfFile.NO_ADDRESS : code.addressOf(source.referenceSymbol());
    return code == null || reference == ElfFile.NO_ADDRESS
        ? Optional.empty()
        : Optional.of(new Running(code, new Lazy<>(kernel::modules), shiftFrom(reference)));
  }

  /** The first list that was taken during the recorded boot, or else the first of any. */
  private Optional<Listed> findKallsyms() {
    boolean mayAskKernel = source.kallsyms() == null && isRunning();
    return mayAskKernel ? better(saved.get(), TreePath.local("/proc/kallsyms")) : saved.get();
  }

  private Optional<Listed> findSaved() {
    if (source.kallsyms() != null) {
      return better(Optional.empty(), source.kallsyms());
    }
    Optional<Listed> best = Optional.empty();
    for (TreePath place :
        buildId == null ? List.<TreePath>of() : finder.cached(buildId, "kallsyms")) {
      best = better(best, place);
    }
    return best;
  }

  private Optional<Listed> better(Optional<Listed> best, TreePath place) {
    Kallsyms symbols = isOfRecordedBoot(best) ? null : new Kallsyms(TextTable.read(place));
    if (symbols == null || symbols.isEmpty()) {
      return best;
    }
    long shift = shiftFrom(symbols.addressOf(source.referenceSymbol()));
    return shift == 0 || best.isEmpty() ? Optional.of(new Listed(symbols, shift)) : best;
  }

  private static boolean isOfRecordedBoot(Optional<Listed> list) {
    return list.isPresent() && list.get().shift() == 0;
  }

  private boolean isRunning() {
    BuildId running = buildId == null ? null : Notes.ofRunningKernel();
    if (buildId != null && running != null) {
      return buildId.matches(running);
    }
    return finder.sameKernel() && finder.isThisMachine();
  }

  private @Nullable Placed findVmlinux(@Nullable Binary kernel) {
    Image image = namedVmlinux();
    if (image == null && kernel != null) {
      image = kernel.image();
    }
    return image == null ? null : place(new ImageNames(image));
  }

  Placed place(ImageNames names) {
    return new Placed(names, shiftFrom(names.addressOf(source.referenceSymbol())));
  }

  private @Nullable Image namedVmlinux() {
    TreePath path = source.vmlinux();
    ElfFile file = path == null ? null : ElfFile.at(path);
    if (path == null || file == null) {
      return null;
    }
    return buildId == null || file.isBuild(buildId) ? new Image(file, path.path(), finder) : null;
  }

  private long shiftFrom(long reference) {
    boolean known = reference != ElfFile.NO_ADDRESS && source.referenceAddress() != 0;
    return known ? source.referenceAddress() - reference : 0;
  }
}
