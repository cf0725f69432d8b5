package dev.unspool.fuzz;

import dev.unspool.base.Malformed;
import dev.unspool.dwarf.frame.Evaluator;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.elf.JitDump;
import dev.unspool.elf.Section;
import dev.unspool.isa.Architecture;
import dev.unspool.symbol.ImageNames;
import dev.unspool.symbol.PerfMap;
import dev.unspool.symbol.Symbolizer;
import dev.unspool.unwind.table.TableKind;
import dev.unspool.unwind.table.UnwindTable;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Drives the readers of binaries. Damage may cost names and rows, but only tables may throw. */
final class Programs {
  private static final int ADDRESSES_PER_SECTION = 24;

  private static final Evaluator.Frame FRAME =
      new Evaluator.Frame() {
        @Override
        public long register(int number) {
          return number - 1L;
        }

        @Override
        public long memory(long address, int size) {
          return ~address;
        }

        @Override
        public void reject() {}
      };

  private Programs() {}

  static void names(byte[] input) {
    open(
        input,
        image -> {
          ImageNames names = new ImageNames(image);
          addresses(image).forEach(names::symbol);
          addresses(image).limit(2).forEach(address -> names.source(address, true));
          names.addressOf("main");
        });
  }

  static void source(byte[] input) {
    open(input, Programs::source);
  }

  private static void source(Image image) {
    ImageNames names = new ImageNames(image);
    for (long address : addresses(image).toArray()) {
      names.source(address, false);
      names.source(address, true);
      names.symbol(address);
    }
  }

  static void rows(byte[] input) {
    open(input, Programs::rows);
  }

  static void rowsAndGo(byte[] input) {
    open(input, Programs::rows);
    open(input, Programs::source);
  }

  private static void rows(Image image) {
    Architecture architecture = image.file().architecture();
    for (TableKind method : architecture == null ? new TableKind[0] : TableKind.values()) {
      try {
        UnwindTable table = method.open(image, architecture);
        if (table != null) {
          addresses(image).forEach(address -> evaluate(table, address));
        }
      } catch (Malformed _) {
        // allowed
      }
    }
  }

  private static void evaluate(UnwindTable table, long address) {
    Row row;
    try {
      row = table.rowAt(address);
    } catch (Malformed _) {
      return;
    }
    if (row != null) {
      Evaluator evaluator = new Evaluator(FRAME);
      long cfa = evaluator.sum(row.cfa(), 0);
      evaluator.sum(row.returnAddress(), cfa);
      for (int register = 0; register < Row.REGISTERS; register++) {
        if (row.rule(register) != null) {
          evaluator.sum(row.rule(register), cfa);
        }
      }
    }
  }

  /** As a jitdump, or else as a perf map. */
  static void generated(byte[] input) {
    Symbolizer symbolizer = new Symbolizer(Nowhere.FINDER);
    Binaries binaries = new Binaries(Nowhere.FINDER);
    JitDump dump = JitDump.of(ByteBuffer.wrap(input));
    if (dump == null) {

      Binary map = binaries.intern(Binary.Kind.JIT, "/perf-1.map", null, 0, 1);
      map.nameBy(ByteBuffer.wrap(input));
      var _ = new PerfMap(ByteBuffer.wrap(input)).overlappingLines();
      LongStream.of(0, 0x1000, 0x1010, 0x2000, -1).forEach(at -> symbolizer.symbol(map, at));
      return;
    }
    for (JitDump.Placement placement : dump.placements()) {
      Binary code = binaries.add("/jit-1.dump", placement.code());
      for (int i = 0; i < 4; i++) {
        long at = placement.code().codeOffset() + (long) i * placement.code().size() / 4;
        symbolizer.symbol(code, at);
        symbolizer.source(code, at);
      }
      rows(code.image());
    }
  }

  private static void open(byte[] input, Consumer<Image> use) {
    ElfFile file;
    try {
      file = ElfFile.of(Nowhere.mapped(input));
    } catch (Malformed _) {
      return;
    }
    use.accept(new Image(file, "/program", Nowhere.FINDER));
  }

  /** Spread over the code, with the extremes. */
  private static LongStream addresses(Image image) {
    LongStream code =
        image.file().sections().stream()
            .filter(Section::isCode)
            .limit(6)
            .flatMapToLong(
                section ->
                    LongStream.rangeClosed(0, ADDRESSES_PER_SECTION)
                        .map(i -> section.address() + i * section.size() / ADDRESSES_PER_SECTION));
    LongStream loaded =
        image.file().segments().stream().limit(4).mapToLong(segment -> segment.address() + 1);
    return LongStream.concat(
        LongStream.concat(code, loaded), LongStream.of(0, Long.MAX_VALUE, Long.MIN_VALUE, -2));
  }
}
