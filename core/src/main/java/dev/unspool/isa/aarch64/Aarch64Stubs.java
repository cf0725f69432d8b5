package dev.unspool.isa.aarch64;

import dev.unspool.base.Cursor;
import dev.unspool.isa.StubReader;

/** PLT stubs, which load their slot by a page and an offset in it. */
final class Aarch64Stubs implements StubReader {
  private static final int BTI_C = 0xd503245f;
  private static final int ADRP_X16 = 0x90000010;
  private static final int LDR_X17_X16 = 0xf9400211;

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
}
