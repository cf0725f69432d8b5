package dev.unspool.fdo.program;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.base.Failure;
import dev.unspool.base.Malformed;
import dev.unspool.base.Text;
import dev.unspool.base.TreePath;
import dev.unspool.dwarf.info.DebugInfo;
import dev.unspool.elf.Binary;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.elf.Section;
import dev.unspool.elf.SymbolTable;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.Code;
import dev.unspool.isa.Decoder;
import dev.unspool.profile.Aggregate;
import dev.unspool.stack.SourceFrame;
import dev.unspool.symbol.ImageNames;
import dev.unspool.symbol.Symbol;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The executable, library or kernel that a profile is made for, by virtual address. */
public final class Program {
  public final String name;
  final Image image;
  final ImageNames names;

  private final LongObjectHashMap<FunctionBlocks> functions = new LongObjectHashMap<>();

  private Program(String name, Image image) {
    this.name = name;
    this.image = image;
    names = new ImageNames(image);
    if (!image.file().hasCode()) {
      throw new Failure(
          name + " is a debug file without code; name the binary, and its folder with --debug-dir");
    }
  }

  /** Opens the file, or if there is none, the input's binary of this name, as in an archive. */
  public static Program open(String name, Aggregate input) {
    if (!Files.exists(Text.path(name))) {
      for (Binary binary : ProgramIdentity.binariesOf(input)) {
        Image image =
            name.equals(binary.name()) || name.equals(binary.shortName()) ? binary.image() : null;
        if (image != null) {
          return new Program(name, image);
        }
      }
      throw new Failure(
          "there is no file " + name + ", nor does " + input.title() + " lead to one of that name");
    }
    try {
      ElfFile file = ElfFile.open(Text.path(name));
      String path = Text.name(Text.path(name).toRealPath());
      return new Program(name, new Image(file, path, input.symbolizer().finder()));
    } catch (IOException problem) {
      throw new Failure("cannot read " + name, problem);
    } catch (Malformed problem) {
      throw new Failure("cannot read " + name + ": " + problem.message());
    }
  }

  public ElfFile file() {
    return image.file();
  }

  public boolean hasDwarf() {
    ElfFile debug = file().hasDwarf() ? file() : image.debugFile();
    return debug != null && debug.hasDwarf();
  }

  /** Why some of the debug information that was asked for could not be read; or null. */
  public @Nullable String debugWarning() {
    return image.debugWarning();
  }

  public boolean hasPseudoProbes() {
    return withPseudoProbes() != null;
  }

  public @Nullable ElfFile withPseudoProbes() {
    return image.withSection(ElfFile.PSEUDO_PROBES);
  }

  /** Before it is opened. A file without symbols may have them in its debug file. */
  public static boolean mayHavePseudoProbes(String name) {
    ElfFile file = ElfFile.at(TreePath.local(Text.name(Text.path(name).toAbsolutePath())));
    return file == null
        || file.section(ElfFile.PSEUDO_PROBES) != null
        || file.section(".symtab") == null;
  }

  public boolean hasSymbol(String symbol) {
    return names.addressOf(symbol) != ElfFile.NO_ADDRESS;
  }

  /** Null if it is stripped. */
  public @Nullable SymbolTable symbols() {
    ElfFile file = image.withSection(".symtab");
    return file == null
        ? null
        : new SymbolTable(file, Objects.requireNonNull(file.section(".symtab")));
  }

  /** The inline chain of an instruction, the innermost first. */
  public List<SourceFrame> source(long address) {
    DebugInfo dwarf = names.debugInfo();
    return dwarf == null ? List.of() : dwarf.sourceWithStarts(address);
  }

  /** The rows of the line table that mark a statement at an instruction. */
  public List<SourceFrame> statementsAt(long address) {
    DebugInfo dwarf = names.debugInfo();
    return dwarf == null ? List.of() : dwarf.statementsAt(address);
  }

  /**
   * All symbols of a function that was split into hot and cold code or into basic-block sections,
   * by address. The clones of a function are no parts of it.
   */
  public List<FunctionBlocks> partsOf(FunctionBlocks function) {
    DebugInfo dwarf = names.debugInfo();
    Map<Long, FunctionBlocks> parts = new TreeMap<>(Map.of(function.start, function));
    for (long start : dwarf == null ? new long[0] : dwarf.partStarts(function.start)) {
      FunctionBlocks part = functionAt(start);
      if (part != null) {
        parts.put(part.start, part);
      }
    }
    return List.copyOf(parts.values());
  }

  /** Null in code that no symbol covers. */
  public @Nullable ProgramAddress at(long address) {
    FunctionBlocks function = address == ElfFile.NO_ADDRESS ? null : functionAt(address);
    int index = function == null ? -1 : function.indexOf(address);
    return function == null || index < 0
        ? null
        : new ProgramAddress(function, index, function.address(index) == address);
  }

  public @Nullable FunctionBlocks functionAt(long address) {
    Symbol symbol = names.symbol(address);
    if (symbol == null) {
      return null;
    }
    FunctionBlocks function = functions.get(symbol.start());
    if (function == null) {
      Code code = codeAt(symbol.start());
      function = new FunctionBlocks(symbol, code, decoder(code));
      functions.put(symbol.start(), function);
    }
    return function;
  }

  /** A kernel module has no segments. */
  private Code codeAt(long address) {
    if (file().isRelocatable()) {
      for (Section section : file().sections()) {
        if (section.isCode() && section.contains(address)) {
          return Code.of(section.address(), file().bytes(section));
        }
      }
    }
    return file().code();
  }

  /** None where an address alone does not tell the instruction set. */
  private @Nullable Decoder decoder(Code code) {
    Architecture architecture = file().architecture();
    return architecture == null || architecture.modeBit() != 0 ? null : architecture.decoder(code);
  }
}
