package dev.unspool.isa.x86;

import dev.unspool.base.Cursor;
import dev.unspool.isa.StubReader;

/** The PLT stubs of bfd, gold, lld and mold. i386's count from ebx, which points at the GOT. */
@SuppressWarnings("ArrayRecordComponent") // never compared
record X86Stubs(boolean is64Bit, long globalOffsetTable, long[] lazySlots) implements StubReader {
  private static final int ENDBR64 = 0xfa1e0ff3;
  private static final int ENDBR32 = 0xfb1e0ff3;
  private static final int BND_PREFIX = 0xf2;
  private static final int PUSH = 0x68;
  private static final int MOV_R11D = 0xbb41;
  private static final int JMP_MEMORY = 0x25ff;
  private static final int JMP_EBX_RELATIVE = 0xa3ff;

  @Override
  public int alignment() {
    return 8;
  }

  @Override
  public int longestStub() {
    return 16;
  }

  @Override
  public long slot(Cursor in, long base) {
    boolean landingPad = in.s32() == (is64Bit ? ENDBR64 : ENDBR32);
    int start = in.position() - (landingPad ? 0 : 4);
    int first = in.seek(start).u8();
    if (landingPad && first == PUSH) {
      // The lazy half of a stub in two parts. It gives its relocation, on i386 as a byte offset.
      long number = in.u32() / (is64Bit ? 1 : 8);
      return number < lazySlots.length ? lazySlots[(int) number] : NO_SLOT;
    }
    int opcode = in.seek(first == BND_PREFIX ? start + 1 : start).u16();
    if (opcode == MOV_R11D) { // mold passes the relocation's number in a register
      opcode = in.skip(4).u16();
    }
    int operand = in.s32();
    return switch (opcode) {
      case JMP_MEMORY -> is64Bit ? base + in.position() + operand : operand;
      case JMP_EBX_RELATIVE -> globalOffsetTable + operand;
      default -> NO_SLOT;
    };
  }
}
