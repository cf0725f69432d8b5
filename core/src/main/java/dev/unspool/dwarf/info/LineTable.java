package dev.unspool.dwarf.info;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.base.RangeIndex;
import dev.unspool.elf.SectionData;
import org.jspecify.annotations.Nullable;

/** The rows that a unit's line program makes. They come in sequences of rising addresses. */
final class LineTable {
  private static final int EXTENDED = 0;
  private static final int COPY = 1;
  private static final int ADVANCE_PC = 2;
  private static final int ADVANCE_LINE = 3;
  private static final int SET_FILE = 4;
  private static final int CONST_ADD_PC = 8;
  private static final int FIXED_ADVANCE_PC = 9;

  private static final int END_SEQUENCE = 1;
  private static final int SET_ADDRESS = 2;
  private static final int SET_DISCRIMINATOR = 4;

  private static final int FIELDS = 3;

  private final LongArrayList addresses = new LongArrayList();
  private final IntArrayList places = new IntArrayList(); // for each row: file, line, discriminator
  private final RangeIndex sequences; // each value is a first row, then the row after the last
  private @Nullable SourceFiles files;

  LineTable(Unit unit) {
    Ranges found = new Ranges(unit.file());
    try {
      if (unit.root().has(Attribute.STMT_LIST)) {
        SectionData section = unit.file().section(DwarfFile.LINE);
        long offset = unit.root().value(Attribute.STMT_LIST);
        Cursor in = new Cursor(section.window(offset, Encoding.extent(section, offset)));
        Program program = new Program(unit, in, found);
        files = program.files;
        program.run();
      }
    } catch (Malformed damaged) {
      // The sequences before the damage are still true.
    }
    sequences = found.index();
  }

  @Nullable String file(long number) {
    return files == null ? null : files.path(number);
  }

  /** The last row at or below the address, as a frame without a function. */
  @Nullable SourceFrame at(long address) {
    int slot = sequences.find(address);
    if (slot == RangeIndex.NONE) {
      return null;
    }
    int row = (int) (sequences.value(slot) >>> 32);
    for (int end = (int) sequences.value(slot); end - row > 1; ) {
      int middle = (row + end) >>> 1;
      if (Long.compareUnsigned(addresses.get(middle), address) <= 0) {
        row = middle;
      } else {
        end = middle;
      }
    }
    int at = FIELDS * row;
    return new SourceFrame(null, file(places.get(at)), places.get(at + 1), places.get(at + 2), 0);
  }

  /** The state machine that writes the rows. */
  private final class Program {
    final SourceFiles files;
    private final Cursor in;
    private final Ranges found;
    private final int instructionSize;
    private final int lineBase;
    private final int lineRange;
    private final int opcodeBase;
    private final byte[] operandCounts;
    private int firstRow;
    private long address;
    private int file = 1;
    private int line = 1;
    private int discriminator;

    Program(Unit unit, Cursor in, Ranges found) {
      this.in = in;
      this.found = found;
      int offsetSize = Encoding.readOffsetSize(in);
      Encoding encoding = new Encoding(in.u16(), offsetSize, unit.encoding().addressSize());
      in.skip(encoding.version() >= 5 ? 2 : 0); // the sizes of addresses and segments
      Cursor header = in.take(in.unsigned(offsetSize));
      instructionSize = header.u8();
      header.skip(encoding.version() >= 4 ? 2 : 1); // operations per instruction, and is_stmt
      lineBase = header.s8();
      lineRange = header.u8();
      opcodeBase = header.u8();
      operandCounts = header.copy(opcodeBase - 1);
      if (lineRange == 0) {
        throw new Malformed("a line table has a line range of 0");
      }
      files = new SourceFiles(unit, header, encoding);
    }

    void run() {
      while (in.hasRemaining()) {
        step(in.u8());
      }
    }

    private void step(int opcode) {
      if (opcode >= opcodeBase) {
        advance((opcode - opcodeBase) / lineRange);
        line += lineBase + (opcode - opcodeBase) % lineRange;
        addRow();
        return;
      }
      switch (opcode) {
        case EXTENDED -> extended(in.take(in.uleb()));
        case COPY -> addRow();
        case ADVANCE_PC -> advance(in.uleb());
        case ADVANCE_LINE -> line += (int) in.sleb();
        case SET_FILE -> file = (int) in.uleb();
        case CONST_ADD_PC -> advance((255 - opcodeBase) / lineRange);
        case FIXED_ADVANCE_PC -> address += in.u16();
        default -> {
          for (int i = 0; i < operandCounts[opcode - 1]; i++) {
            in.uleb();
          }
        }
      }
    }

    private void extended(Cursor operation) {
      switch (operation.hasRemaining() ? operation.u8() : 0) {
        case END_SEQUENCE -> endSequence();
        case SET_ADDRESS -> address = operation.unsigned(operation.remaining());
        case SET_DISCRIMINATOR -> discriminator = (int) operation.uleb();
        default -> {}
      }
    }

    private void advance(long instructions) {
      address += instructions * instructionSize;
    }

    private void addRow() {
      addresses.add(address);
      places.add(file, line);
      places.add(discriminator);
      discriminator = 0;
    }

    private void endSequence() {
      if (firstRow < addresses.size()) {
        found.add(addresses.get(firstRow), address, (long) firstRow << 32 | addresses.size());
      }
      firstRow = addresses.size();
      address = 0;
      file = 1;
      line = 1;
      discriminator = 0;
    }
  }
}
