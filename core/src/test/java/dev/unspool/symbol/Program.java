package dev.unspool.symbol;

import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.elf.Segment;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.stack.SourceFrame;
import dev.unspool.testing.Tools;
import java.nio.file.Path;
import java.util.List;

/** A file as a recording would meet it, asked by virtual address. */
final class Program {
  final Symbolizer symbolizer;
  final Binary binary;

  Program(Path path) {
    this(path, BinaryFinder.local());
  }

  Program(Path path, BinaryFinder finder) {
    symbolizer = new Symbolizer(finder);
    binary = new Binaries(finder).intern(Binary.Kind.FILE, path.toString(), null, 0, 0);
  }

  /** Where nm says that a symbol is. */
  static long address(Path file, String symbol) {
    String line = "nm \"$1\" | awk -v s=\"$2\" '$3 == s { print $1 }'";
    return Long.parseUnsignedLong(Tools.sh(file.getParent(), line, file, symbol).strip(), 16);
  }

  long relative(long address) {
    Segment segment = binary.image().file().segmentAt(address);
    return address - segment.address() + segment.offset();
  }

  List<SourceFrame> source(long address) {
    return symbolizer.source(binary, relative(address));
  }

  String name(long address) {
    Symbol symbol = symbolizer.symbol(binary, relative(address));
    return symbol == null ? null : symbol.name();
  }
}
