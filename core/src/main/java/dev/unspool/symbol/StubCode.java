package dev.unspool.symbol;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Section;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads from a PLT stub's instructions which slot of the global offset table it jumps through. */
final class StubCode {
  static final long NO_SLOT = -1;

  private static final int ENDBR64 = 0xfa1e0ff3;
  private static final int ENDBR32 = 0xfb1e0ff3;
  private static final int BND_PREFIX = 0xf2;
  private static final int PUSH = 0x68;
  private static final int MOV_R11D = 0xbb41;
  private static final int JMP_MEMORY = 0x25ff;
  private static final int JMP_EBX_RELATIVE = 0xa3ff;

  private static final int BTI_C = 0xd503245f;
  private static final int ADRP_X16 = 0x90000010;
  private static final int LDR_X17_X16 = 0xf9400211;

  private static final int THUMB_BX_PC = 0x4778;
  private static final int ADD_IP_PC = 0xe28fc000;
  private static final int ADD_IP_IP = 0xe28cc000;
  private static final int LDR_PC_IP = 0xe5bcf000;
  private static final int LDR_IP_LITERAL = 0xe59fc004;

  private static final int DT_PLTGOT = 3;

  private final ElfFile file;
  private final long[] lazySlots;
  private final long globalOffsetTable;

  /** {@code lazySlots} are those of the PLT's own relocations, in their order. */
  StubCode(ElfFile file, long[] lazySlots) {
    this.file = file;
    this.lazySlots = lazySlots;
    globalOffsetTable = file.machine() == ElfFile.EM_386 ? globalOffsetTable(file) : 0;
  }

  /** Stubs start at multiples of this many bytes. */
  int alignment() {
    return isX86() ? 8 : 4;
  }

  int longestStub() {
    return isX86() ? 16 : 24;
  }

  /** The slot of the stub at this offset, if one starts there. */
  long slot(Section section, ByteBuffer code, int offset) {
    try {
      Cursor in = Cursor.at(code, offset);
      long slot =
          switch (file.machine()) {
            case ElfFile.EM_X86_64, ElfFile.EM_386 -> x86(in, section.address());
            case ElfFile.EM_AARCH64 -> aarch64(in, section.address());
            case ElfFile.EM_ARM -> arm(in, section.address());
            default -> NO_SLOT;
          };
      return file.wordSize() == 4 && slot != NO_SLOT ? slot & 0xffffffffL : slot;
    } catch (Malformed endOfSection) {
      return NO_SLOT;
    }
  }

  /** The instructions of all four architectures are little-endian, whatever the data's order. */
  ByteBuffer code(Section section) {
    return file.bytes(section).duplicate().order(ByteOrder.LITTLE_ENDIAN);
  }

  private boolean isX86() {
    return file.machine() == ElfFile.EM_X86_64 || file.machine() == ElfFile.EM_386;
  }

  private long x86(Cursor in, long base) {
    boolean wide = file.machine() == ElfFile.EM_X86_64;
    boolean landingPad = in.s32() == (wide ? ENDBR64 : ENDBR32);
    int start = in.position() - (landingPad ? 0 : 4);
    int first = in.seek(start).u8();
    if (landingPad && first == PUSH) {
      // The lazy half of a stub in two parts. It gives its relocation, on i386 as a byte offset.
      long number = in.u32() / (wide ? 1 : 8);
      return number < lazySlots.length ? lazySlots[(int) number] : NO_SLOT;
    }
    int opcode = in.seek(first == BND_PREFIX ? start + 1 : start).u16();
    if (opcode == MOV_R11D) { // mold passes the relocation's number in a register
      opcode = in.skip(4).u16();
    }
    int operand = in.s32();
    return switch (opcode) {
      case JMP_MEMORY -> wide ? base + in.position() + operand : operand;
      case JMP_EBX_RELATIVE -> globalOffsetTable + operand;
      default -> NO_SLOT;
    };
  }

  private static long aarch64(Cursor in, long base) {
    int page = in.s32();
    page = page == BTI_C ? in.s32() : page;
    long here = base + in.position() - 4;
    int load = in.s32();
    if ((page & 0x9f00001f) != ADRP_X16 || (load & 0xffc003ff) != LDR_X17_X16) {
      return NO_SLOT;
    }
    int pages = (page << 8 >> 13 << 2) | ((page >>> 29) & 3);
    return (here & ~0xfffL) + ((long) pages << 12) + 8L * ((load >>> 10) & 0xfff);
  }

  private static long arm(Cursor in, long base) {
    int next = in.s32();
    next = (next & 0xffff) == THUMB_BX_PC ? in.s32() : next;
    long slot = base + in.position() + 4; // pc reads as the instruction's address plus 8
    if (next == LDR_IP_LITERAL) {
      return slot + 4 + in.skip(8).s32();
    }
    for (int add = ADD_IP_PC; (next & ~0xfff) == add; add = ADD_IP_IP) {
      slot += Integer.rotateRight(next & 0xff, 2 * ((next >> 8) & 0xf));
      next = in.s32();
      if ((next & ~0xfff) == LDR_PC_IP) {
        return slot + (next & 0xfff);
      }
    }
    return NO_SLOT;
  }

  /** What position-independent i386 code holds in ebx when it calls a stub. */
  private static long globalOffsetTable(ElfFile file) {
    for (Cursor in = new Cursor(file.bytes(".dynamic")); in.remaining() >= 8; ) {
      long tag = in.u32();
      long value = in.u32();
      if (tag == DT_PLTGOT) {
        return value;
      }
    }
    Section table = file.section(".got.plt");
    table = table != null ? table : file.section(".got");
    return table == null ? 0 : table.address();
  }
}
