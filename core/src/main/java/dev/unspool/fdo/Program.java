package dev.unspool.fdo;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.base.Failure;
import dev.unspool.base.Malformed;
import dev.unspool.base.Text;
import dev.unspool.elf.Binary;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.elf.Section;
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
import org.jspecify.annotations.Nullable;

/** The executable, library or kernel that a profile is made for, by virtual address. */
public final class Program {
  final String name;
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

  public String name() {
    return name;
  }

  ElfFile file() {
    return image.file();
  }

  boolean hasDwarf() {
    ElfFile debug = file().hasDwarf() ? file() : image.debugFile();
    return debug != null && debug.hasDwarf();
  }

  boolean hasSymbol(String symbol) {
    return names.addressOf(symbol) != ElfFile.NO_ADDRESS;
  }

  List<SourceFrame> source(long address) {
    return names.source(address, true);
  }

  @Nullable FunctionBlocks functionAt(long address) {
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
