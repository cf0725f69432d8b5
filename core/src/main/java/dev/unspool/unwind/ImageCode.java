package dev.unspool.unwind;

import com.carrotsearch.hppc.LongHashSet;
import dev.unspool.base.Extent;
import dev.unspool.base.Lazy;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Imports;
import dev.unspool.elf.Section;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.Instruction;
import dev.unspool.unwind.flow.Analyser;
import dev.unspool.unwind.flow.Landmarks;
import org.jspecify.annotations.Nullable;

/** The instructions of one binary, with what its symbols and tables say of their layout. */
final class ImageCode implements Landmarks {
  final Analyser analyser;
  private final ElfFile file;
  private final Architecture architecture;
  private final ImageTables tables;
  private final Lazy<FunctionSymbols> symbols;
  private final Lazy<Imports> imports;
  private final Lazy<LongHashSet> startRoutine;

  ImageCode(ElfFile file, Architecture architecture, ImageTables tables) {
    this.file = file;
    this.architecture = architecture;
    this.tables = tables;
    analyser = new Analyser(architecture, file.code(), this);
    symbols = new Lazy<>(() -> new FunctionSymbols(file));
    imports = new Lazy<>(() -> new Imports(file));
    startRoutine = new Lazy<>(() -> analyser.startRoutine(file.entry()));
  }

  @Override
  public boolean isCompiled() {
    return true;
  }

  @Override
  public @Nullable Extent functionAt(long address) {
    Extent described = tables.extentAt(address);
    return described != null ? described : symbols.get().extentAt(address);
  }

  @Override
  public @Nullable String importOf(Instruction transfer) {
    Imports.Target target = null;
    if (transfer.slot() != 0) {
      target = imports.get().inSlot(transfer.slot());
    } else if (transfer.target() != 0 && isStub(transfer.target())) {
      Imports.Stub stub = imports.get().stubAt(transfer.target() & ~architecture.modeBit());
      target = stub == null ? null : stub.target();
    }
    return target instanceof Imports.Named named ? named.name() : null;
  }

  boolean isStub(long address) {
    for (int i = 0; i < file.sections().size(); i++) {
      Section section = file.sections().get(i);
      if (section.contains(address) && section.holdsStubs()) {
        return true;
      }
    }
    return false;
  }

  /** See {@link FunctionSymbols#exported}. */
  long exported(String name) {
    return symbols.get().exported(name);
  }

  /** The dynamic linker binds a function when it is first called, so any import may lead there. */
  boolean isDynamicLinker() {
    return exported("_r_debug") != 0;
  }

  /** Whether the function at an address is a part of another, which jumps to it with a frame. */
  boolean isFragment(long address) {
    Extent function = tables.extentAt(address);
    return function != null && !tables.isFramelessAt(function.start());
  }

  /** The row by the instructions from the start of the function, if that is known. */
  @Nullable Row rowFromEntry(long address, boolean isReturn) {
    long entry = entryOf(Analyser.within(architecture, address, isReturn));
    return entry == 0 ? null : analyser.rowWithin(entry, address, isReturn);
  }

  /** The distance from the stack pointer to the CFA, or 0 if the code does not fix it. */
  long frameSize(long address, boolean isReturn) {
    long within = Analyser.within(architecture, address, isReturn);
    long entry = entryOf(within);
    return entry == 0 ? 0 : analyser.frameSize(entry, within);
  }

  /**
   * The row of a sampled instruction in a function that the exception index covers: by its row at
   * the next call, or by a return.
   */
  @Nullable Row rowIfIndexed(long pc) {
    if (tables.exceptionRowAt(pc) == null) {
      return null;
    }
    long entry = symbols.get().entryOf(pc);
    long reading =
        entry != 0 ? pc | (entry & architecture.modeBit()) : analyser.decoder().readings(pc)[0];
    return analyser.rowByNextCall(reading, tables::exceptionRowAt);
  }

  /** Where the function at an address is called, or 0 if that is unknown. */
  long entryOf(long address) {
    Extent described = tables.extentAt(address);
    if (described != null && !tables.isFramelessAt(described.start())) {
      return 0;
    }
    boolean isKnown = described != null && architecture.modeBit() == 0;
    long entry = isKnown ? 0 : symbols.get().entryOf(address);
    if (described != null && (entry & ~architecture.modeBit()) != described.start()) {
      return analyser.decoder().readings(described.start())[0];
    }
    return entry;
  }

  /** Whether a process or a thread starts in the function at this address. */
  boolean isRoot(long address, boolean isReturn) {
    return startRoutine.get().contains(Analyser.within(architecture, address, isReturn))
        || (isReturn && analyser.endsThread(address));
  }
}
