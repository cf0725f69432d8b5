package dev.unspool.view.annotate;

import dev.unspool.elf.Binary;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.elf.Segment;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.DisassemblyLine;
import dev.unspool.symbol.Symbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The machine code of a function, from its binary's file. */
final class FunctionBytes {
  /** Generated parsers and interpreter loops reach about one megabyte. */
  static final int MAX_SIZE = 16 << 20;

  private FunctionBytes() {}

  /** The address that objdump and debuggers give for one that frames count from a file's start. */
  static long shown(Binary binary, long relative) {
    ElfFile file = fileOf(binary);
    long address = file == null ? ElfFile.NO_ADDRESS : file.addressOf(relative);
    return address == ElfFile.NO_ADDRESS ? relative : address;
  }

  /** Empty if its architecture has no disassembler, or its code is not at hand. */
  static List<DisassemblyLine> instructions(Binary binary, Symbol symbol, boolean inIntelSyntax) {
    ElfFile file = fileOf(binary);
    Architecture architecture = file == null ? null : file.architecture();
    return architecture == null
        ? List.of()
        : architecture.disassemble(
            bytes(binary, symbol), shown(binary, symbol.start()), inIntelSyntax);
  }

  /** Empty if the file does not hold them, as a debug file does not. */
  private static byte[] bytes(Binary binary, Symbol symbol) {
    ElfFile file = fileOf(binary);
    Segment segment = file == null ? null : file.segmentAt(shown(binary, symbol.start()));
    if (file == null
        || segment == null
        || symbol.size() > MAX_SIZE
        || !file.content().holds(symbol.start(), symbol.size())) {
      return new byte[0];
    }
    byte[] bytes = new byte[(int) symbol.size()];
    file.content().window(symbol.start(), symbol.size(), file.order()).get(0, bytes);
    return bytes;
  }

  private static @Nullable ElfFile fileOf(Binary binary) {
    Image image = binary.kind().countsFromFile() ? binary.image() : null;
    return image == null ? null : image.file();
  }
}
