package dev.unspool.dwarf.info;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.elf.SectionData;
import java.nio.ByteBuffer;

/** The state machine that makes the rows of a line table. Its registers hold the latest row. */
final class LineProgram {
  /** The numbers that {@link #save} adds. */
  static final int STATE_SIZE = 5;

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

  /** What precedes a unit's line program. */
  static final class Header {
    private final Unit unit;
    private final UnitEncoding encoding;
    private final ByteBuffer bytes;
    private final int filesStart;
    private final int programStart;
    private final int instructionSize;
    private final boolean startsWithStatement;
    private final int lineBase;
    private final int lineRange;
    private final int opcodeBase;
    private final byte[] operandCounts;

    Header(Unit unit) {
      this.unit = unit;
      SectionData section = unit.file().section(DwarfFile.LINE);
      long offset = unit.root().value(Attribute.STMT_LIST);
      bytes = section.window(offset, UnitEncoding.extent(section, offset));
      Cursor table = new Cursor(bytes);
      int offsetSize = UnitEncoding.readOffsetSize(table);
      encoding = new UnitEncoding(table.u16(), offsetSize, unit.encoding().addressSize());
      table.skip(encoding.version() >= 5 ? 2 : 0); // the sizes of addresses and segments
      Cursor in = table.take(table.unsigned(offsetSize));
      instructionSize = in.u8();
      in.skip(encoding.version() >= 4 ? 1 : 0); // operations per instruction
      startsWithStatement = in.u8() != 0;
      lineBase = in.s8();
      lineRange = in.u8();
      opcodeBase = in.u8();
      operandCounts = in.copy(opcodeBase - 1);
      filesStart = in.position();
      programStart = table.position();
      if (lineRange == 0) {
        throw new Malformed("a line table has a line range of 0");
      }
    }

    SourceFiles files() {
      return new SourceFiles(unit, new Cursor(bytes, filesStart, programStart), encoding);
    }
  }

  long address;
  int file;
  int line;
  int discriminator;
  boolean isStatement;

  /** Whether the row only marks the address after a sequence. */
  boolean isEnd = true;

  private final Header header;
  private final Cursor in;

  /** Before its first row. */
  LineProgram(Header header) {
    this.header = header;
    in = Cursor.at(header.bytes, header.programStart);
  }

  /** At the row that has this address, and whose other registers were saved from this place on. */
  LineProgram(Header header, long address, int[] saved, int at) {
    this.header = header;
    this.address = address;
    in = Cursor.at(header.bytes, saved[at]);
    file = saved[at + 1];
    line = saved[at + 2];
    discriminator = saved[at + 3];
    isStatement = saved[at + 4] != 0;
    isEnd = false;
  }

  void save(IntArrayList states) {
    states.add(in.position(), file);
    states.add(line, discriminator);
    states.add(isStatement ? 1 : 0);
  }

  /** False at the end of the program. */
  boolean nextRow() {
    if (isEnd) {
      address = 0;
      file = 1;
      line = 1;
      isStatement = header.startsWithStatement;
      isEnd = false;
    }
    discriminator = 0;
    while (in.hasRemaining()) {
      int opcode = in.u8();
      int special = opcode - header.opcodeBase;
      if (special >= 0) {
        int instructions = special / header.lineRange;
        advance(instructions);
        line += header.lineBase + special - instructions * header.lineRange;
        return true;
      }
      switch (opcode) {
        case EXTENDED -> extended(in.take(in.uleb()));
        case COPY -> {}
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
      if (opcode == COPY || isEnd) {
        return true;
      }
    }
    return false;
  }

  private void extended(Cursor operation) {
    switch (operation.hasRemaining() ? operation.u8() : 0) {
      case END_SEQUENCE -> isEnd = true;
      case SET_ADDRESS -> address = operation.unsigned(operation.remaining());
      case SET_DISCRIMINATOR -> discriminator = (int) operation.uleb();
      default -> {}
    }
  }

  private void advance(long instructions) {
    address += instructions * header.instructionSize;
  }
}
