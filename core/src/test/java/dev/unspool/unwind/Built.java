package dev.unspool.unwind;

import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;

import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Segment;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.isa.Architecture;
import dev.unspool.process.AddressSpace;
import dev.unspool.process.Mapping;
import dev.unspool.stack.End;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A program that a test has built, loaded at its own addresses. */
final class Built {
  static final Path SOURCES = PROJECT.resolve("core/src/test/resources/dev/unspool/unwind");
  static final long STACK = 0x7f000000;

  final Path path;
  final Binary binary;
  final ElfFile file;
  final Architecture architecture;
  private final TreeMap<Long, String> names = new TreeMap<>();

  Built(Path path) {
    this.path = path;
    binary =
        new Binaries(BinaryFinder.local()).intern(Binary.Kind.FILE, path.toString(), null, 0, 0);
    file = binary.image().file();
    architecture = file.architecture();
    for (String line : sh(path.getParent(), "nm $1", path).lines().toList()) {
      if (line.matches("\\w+ [tTW] [^$]+")) {
        String[] words = line.split(" ", 3);
        names.put(Long.parseUnsignedLong(words[0], 16) & ~architecture.modeBit(), words[2]);
      }
    }
  }

  static Built from(Path folder, String compiler, String source) {
    require(compiler.split(" ", 2)[0]);
    sh(folder, compiler + " -o program $1", SOURCES.resolve(source));
    return new Built(folder.resolve("program"));
  }

  static Built assembled(Path folder, String compiler, String text) {
    return from(folder, compiler + " -nostdlib -static", write(folder, "a.s", text).toString());
  }

  long address(String name) {
    return names.entrySet().stream()
        .filter(entry -> entry.getValue().equals(name))
        .findAny()
        .orElseThrow()
        .getKey();
  }

  String name(long address) {
    Map.Entry<Long, String> entry = names.floorEntry(address);
    return entry == null ? "?" : entry.getValue();
  }

  /** The instructions of the functions with these names. */
  List<Long> instructions(String functions) {
    String objdump =
        !architecture.hasLr()
            ? "objdump"
            : architecture.wordSize() == Long.BYTES
                ? "aarch64-linux-gnu-objdump"
                : "arm-linux-gnueabihf-objdump";
    return sh(path.getParent(), objdump + " -d --no-show-raw-insn $1", path)
        .lines()
        .filter(
            line ->
                line.matches(" *\\w+:\t[a-z].*")
                    && !line.matches(".*(nop|xchg|int3).*|.*0x0\\(%e[sd]i.*"))
        .map(line -> Long.parseLong(line.substring(0, line.indexOf(':')).strip(), 16))
        .filter(address -> name(address).matches(functions))
        .toList();
  }

  AddressSpace space() {
    AddressSpace space = AddressSpace.EMPTY;
    for (Segment part : file.segments()) {
      if (part.type() == Segment.LOAD) {
        long end = part.address() + part.size();
        space = space.with(new Mapping(part.address(), end, part.offset(), binary, part.isCode()));
      }
    }
    return space;
  }

  /**
   * A sample whose stack pointer is {@link #STACK}, and whose other registers are as given or 0.
   */
  Snapshot snapshot(long pc, Map<Integer, Long> registers, long... stack) {
    ByteBuffer bytes = ByteBuffer.allocate(512 + 8 * stack.length).order(ByteOrder.LITTLE_ENDIAN);
    long mask = (2L << (architecture.hasLr() ? architecture.pc() : 23)) - 1;
    for (int number = 0; number <= architecture.pc(); number++) {
      long usual = number == architecture.pc() ? pc : number == architecture.sp() ? STACK : 0;
      int bit = architecture.sampleBit(number, architecture, mask);
      bytes.putLong(8 * bit, registers.getOrDefault(number, usual));
    }
    int word = architecture.wordSize();
    for (int i = 0; i < stack.length; i++) {
      bytes.putLong(512 + word * i, stack[i]);
    }
    Snapshot snapshot = new Snapshot();
    snapshot.setRegisters(architecture, word == Long.BYTES, bytes, mask, 0);
    snapshot.setStack(512, word * stack.length);
    return snapshot;
  }

  ImageCode code() {
    return Tables.ofFiles().of(binary.image(), architecture, Site.Kind.COMPILED).code();
  }

  /** The stack's functions, each with its origin if that is inferred, and then its end. */
  String unwind(Snapshot snapshot) {
    Frames frames = new Frames();
    End end = new Unwinder(Tables.ofFiles()).unwind(space(), snapshot, 100, frames);
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < frames.size(); i++) {
      text.append(name(frames.address(i) - (frames.isReturn(i) ? 1 : 0)));
      text.append(frames.origin(i).isInferred() ? ":" + frames.origin(i).label() : "").append(' ');
    }
    return text + end.label();
  }
}
