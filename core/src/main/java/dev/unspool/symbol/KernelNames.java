package dev.unspool.symbol;

import dev.unspool.base.Lazy;
import dev.unspool.base.TreePath;
import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.elf.Notes;
import dev.unspool.finder.BinaryFinder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the recorded kernel's kallsyms and vmlinux, and how far KASLR moved it from each. */
final class KernelNames {
  /** {@code shift} takes an address of the list to the recording's. */
  private record Listed(Kallsyms symbols, long shift) {}

  private final KernelSource source;
  private final @Nullable BuildId buildId;
  private final BinaryFinder finder;
  private final Lazy<Optional<Listed>> kallsyms;
  private final Lazy<Optional<Placed>> vmlinux;

  /** {@code kernel} is null where the recording has not named it. */
  KernelNames(KernelSource source, @Nullable Binary kernel, BinaryFinder finder) {
    this.source = source;
    this.finder = finder;
    buildId = kernel == null ? null : kernel.buildId();
    kallsyms = new Lazy<>(() -> Optional.ofNullable(findKallsyms()));
    vmlinux = new Lazy<>(() -> Optional.ofNullable(findVmlinux(kernel)));
  }

  @Nullable Symbol symbol(long address) {
    boolean vmlinuxFirst = source.kallsyms() == null && source.vmlinux() != null;
    Listed listed = vmlinuxFirst && vmlinux() != null ? null : kallsyms.get().orElse(null);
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
    Listed listed = kallsyms.get().orElse(null);
    return listed == null || listed.shift() != 0 ? null : listed.symbols().at(module, address);
  }

  @Nullable Placed vmlinux() {
    return vmlinux.get().orElse(null);
  }

  /** The list, if one has been needed and was found. */
  @Nullable Kallsyms listInUse() {
    Listed listed = kallsyms.peek() == null ? null : kallsyms.get().orElse(null);
    return listed == null ? null : listed.symbols();
  }

  @Nullable Image vmlinuxInUse() {
    Placed placed = vmlinux.peek() == null ? null : vmlinux();
    return placed == null ? null : placed.names().image;
  }

  boolean soughtInVain() {
    return kallsyms.peek() != null && listInUse() == null && vmlinuxInUse() == null;
  }

  /** The first list that was taken during the recorded boot, or else the first of any. */
  private @Nullable Listed findKallsyms() {
    Listed otherBoot = null;
    for (TreePath place : kallsymsPlaces()) {
      Kallsyms symbols = new Kallsyms(TextTable.read(place));
      if (!symbols.isEmpty()) {
        Listed listed = new Listed(symbols, shiftFrom(symbols.addressOf(source.referenceSymbol())));
        if (listed.shift() == 0) {
          return listed;
        }
        otherBoot = otherBoot == null ? listed : otherBoot;
      }
    }
    return otherBoot;
  }

  private List<TreePath> kallsymsPlaces() {
    if (source.kallsyms() != null) {
      return List.of(source.kallsyms());
    }
    List<TreePath> places = new ArrayList<>();
    if (buildId != null) {
      places.addAll(finder.cached(buildId, "kallsyms"));
    }
    if (isRunning()) {
      places.add(TreePath.local("/proc/kallsyms"));
    }
    return places;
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
