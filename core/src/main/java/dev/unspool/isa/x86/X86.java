package dev.unspool.isa.x86;

import dev.unspool.isa.Architecture;
import dev.unspool.isa.Code;
import dev.unspool.isa.Decoder;
import dev.unspool.isa.DisassemblyLine;
import dev.unspool.isa.FrameRecord;
import dev.unspool.isa.StubReader;
import java.util.List;

/** What x86-64 and i386 have in common. */
abstract class X86 extends Architecture {
  private static final String NAMES = "AX BX CX DX SI DI BP SP IP FLAGS CS SS DS ES FS GS";
  private static final int R8 = 16;
  private static final int XMM0 = 32;

  private final byte[] sampleBits;

  /** {@code sampleBits} has the bit of each register, up to the program counter. */
  X86(int wordSize, int sp, int fp, byte[] sampleBits) {
    super(wordSize, sp, fp, NO_REGISTER, sampleBits.length - 1);
    this.sampleBits = sampleBits;
  }

  @Override
  public Architecture forTask(boolean is64Bit) {
    return is64Bit ? X86_64.INSTANCE : I386.INSTANCE;
  }

  @Override
  public int sampleBit(int register, Architecture kernel, long mask) {
    return register < sampleBits.length ? sampleBits[register] : NO_REGISTER;
  }

  @Override
  public String registerName(int bit) {
    return bit < R8 ? word(NAMES, bit) : bit < XMM0 ? "R" + (bit - 8) : "XMM" + (bit - XMM0) / 2;
  }

  @Override
  public long modeBit() {
    return 0;
  }

  @Override
  public long addressBits(long highestAddress) {
    return -1;
  }

  @Override
  public FrameRecord frameRecord() {
    return FrameRecord.AT_TOP;
  }

  @Override
  public boolean hasSynchronousTables() {
    return false;
  }

  @Override
  public int exceptionIndexSegment() {
    return NO_SEGMENT;
  }

  @Override
  public int stackStep() {
    return wordSize();
  }

  @Override
  public List<DisassemblyLine> disassemble(byte[] code, long address, boolean inIntelSyntax) {
    return X86Disassembler.decode(code, Byte.SIZE * wordSize(), address, inIntelSyntax);
  }

  @Override
  public boolean hasPreciseEvents() {
    return true; // Intel's PEBS and AMD's IBS
  }

  @Override
  public Decoder decoder(Code code) {
    return new X86Decoder(code, this);
  }

  @Override
  public StubReader stubReader(long globalOffsetTable, long[] lazySlots) {
    return new X86Stubs(wordSize() == Long.BYTES, globalOffsetTable, lazySlots);
  }
}
