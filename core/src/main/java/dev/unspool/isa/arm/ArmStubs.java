package dev.unspool.isa.arm;

import dev.unspool.base.Cursor;
import dev.unspool.isa.StubReader;

/** PLT stubs, which are ARM code and may have a Thumb entry in front. */
final class ArmStubs implements StubReader {
  private static final int THUMB_BX_PC = 0x4778;
  private static final int ADD_IP_PC = 0xe28fc000;
  private static final int ADD_IP_IP = 0xe28cc000;
  private static final int LDR_PC_IP = 0xe5bcf000;
  private static final int LDR_IP_LITERAL = 0xe59fc004;

  @Override
  public int alignment() {
    return 4;
  }

  @Override
  public int longestStub() {
    return 24;
  }

  @Override
  public long slot(Cursor in, long base) {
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
}
