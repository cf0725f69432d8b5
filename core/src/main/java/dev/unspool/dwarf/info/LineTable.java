package dev.unspool.dwarf.info;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.base.RangeIndex;
import dev.unspool.elf.SectionData;
import dev.unspool.stack.SourceFrame;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows that a unit's line program makes. They come in sequences of rising addresses. */
final class LineTable {
  private static final int EXTENDED = 0;
  private static final int COPY = 1;
  private static final int ADVANCE_PC = 2;
  private static final int ADVANCE_LINE = 3;
  private static final int SET_FILE = 4;
  private static final int NEGATE_STMT = 6;
  private static final int CONST_ADD_PC = 8;
  private static final int FIXED_ADVANCE_PC = 9;

  private static final int END_SEQUENCE = 1;
  private static final int SET_ADDRESS = 2;
  private static final int SET_DISCRIMINATOR = 4;

  private static final int FIELDS = 3;

  private final LongArrayList addresses = new LongArrayList();
  private final IntArrayList places = new IntArrayList(); // for each row: file, line, discriminator
  private final BitSet statements = new BitSet(); // the rows that have is_stmt
  private final RangeIndex sequences; // each value is a first row, then the row after the last

  private final Unit unit;

  LineTable(Unit unit) {
    this.unit = unit;
    Ranges found = new Ranges(unit.file());
    try {
      if (unit.root().has(Attribute.STMT_LIST)) {
        new Program(new Header(unit), found).run();
      }
    } catch (Malformed damaged) {
      unit.file().report(damaged); // The sequences before the damage are still true.
    }
    sequences = found.index();
  }

  /** Reads no more than the header. */
  static Optional<SourceFiles> filesOf(Unit unit) {
    try {
      return unit.root().has(Attribute.STMT_LIST)
          ? Optional.of(new Header(unit).files())
          : Optional.empty();
    } catch (Malformed damaged) {
      unit.file().report(damaged);
      return Optional.empty();
    }
  }

  /** The last row at or below the address, as a frame without a function. */
  @Nullable SourceFrame at(long address) {
    int row = lastRow(address);
    return row < 0 ? null : frameOf(row);
  }

  /** The rows with is_stmt that have just this address. */
  List<SourceFrame> statementsAt(long address) {
    List<SourceFrame> found = new ArrayList<>();
    for (int row = lastRow(address); row >= 0 && addresses.get(row) == address; row--) {
      if (statements.get(row)) {
        found.add(frameOf(row));
      }
    }
    return found;
  }

  private SourceFrame frameOf(int row) {
    int at = FIELDS * row;
    return new SourceFrame(
        null, unit.sourceFile(places.get(at)), places.get(at + 1), places.get(at + 2), 0);
  }

  /** Location views number the rows that share an address, from 0. Gives 0 if there is none. */
  int lineOfView(long address, long view) {
    int last = lastRow(address);
    int first = last + 1;
    while (first > 0 && addresses.get(first - 1) == address) {
      first--;
    }
    return view < 0 || view > last - first ? 0 : places.get(FIELDS * (first + (int) view) + 1);
  }

  private int lastRow(long address) {
    int slot = sequences.find(address);
    if (slot == RangeIndex.NONE) {
      return -1;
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
    return row;
  }

  /** What precedes a unit's line program. */
  private static final class Header {
    final Cursor program;
    final int instructionSize;
    final boolean startsWithStatement;
    final int lineBase;
    final int lineRange;
    final int opcodeBase;
    final byte[] operandCounts;
    private final Unit unit;
    private final UnitEncoding encoding;
    private final Cursor in;

    Header(Unit unit) {
      this.unit = unit;
      SectionData section = unit.file().section(DwarfFile.LINE);
      long offset = unit.root().value(Attribute.STMT_LIST);
      program = new Cursor(section.window(offset, UnitEncoding.extent(section, offset)));
      int offsetSize = UnitEncoding.readOffsetSize(program);
      encoding = new UnitEncoding(program.u16(), offsetSize, unit.encoding().addressSize());
      program.skip(encoding.version() >= 5 ? 2 : 0); // the sizes of addresses and segments
      in = program.take(program.unsigned(offsetSize));
      instructionSize = in.u8();
      in.skip(encoding.version() >= 4 ? 1 : 0); // operations per instruction
      startsWithStatement = in.u8() != 0;
      lineBase = in.s8();
      lineRange = in.u8();
      opcodeBase = in.u8();
      operandCounts = in.copy(opcodeBase - 1);
      if (lineRange == 0) {
        throw new Malformed("a line table has a line range of 0");
      }
    }

    SourceFiles files() {
      return new SourceFiles(unit, in, encoding);
    }
  }

  /** The state machine that writes the rows. */
  private final class Program {
    private final Header header;
    private final Cursor in;
    private final Ranges found;
    private int firstRow;
    private long address;
    private int file = 1;
    private int line = 1;
    private int discriminator;
    private boolean isStatement;

    Program(Header header, Ranges found) {
      this.header = header;
      this.found = found;
      in = header.program;
      isStatement = header.startsWithStatement;
    }

    void run() {
      while (in.hasRemaining()) {
        step(in.u8());
      }
    }

    private void step(int opcode) {
      if (opcode >= header.opcodeBase) {
        advance((opcode - header.opcodeBase) / header.lineRange);
        line += header.lineBase + (opcode - header.opcodeBase) % header.lineRange;
        addRow();
        return;
      }
      switch (opcode) {
        case EXTENDED -> extended(in.take(in.uleb()));
        case COPY -> addRow();
        case ADVANCE_PC -> advance(in.uleb());
        case ADVANCE_LINE -> line += (int) in.sleb();
        case SET_FILE -> file = (int) in.uleb();
        case NEGATE_STMT -> isStatement = !isStatement;
        case CONST_ADD_PC -> advance((255 - header.opcodeBase) / header.lineRange);
        case FIXED_ADVANCE_PC -> address += in.u16();
        default -> {
          for (int i = 0; i < header.operandCounts[opcode - 1]; i++) {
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
      address += instructions * header.instructionSize;
    }

    private void addRow() {
      statements.set(addresses.size(), isStatement);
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
      isStatement = header.startsWithStatement;
      discriminator = 0;
    }
  }
}
