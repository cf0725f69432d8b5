package dev.unspool.isa.arm;

import dev.unspool.isa.Architecture;
import dev.unspool.isa.Code;
import dev.unspool.isa.Decoder;
import dev.unspool.isa.DisassemblyLine;
import dev.unspool.isa.ElfSupplement;
import dev.unspool.isa.FrameRecord;
import dev.unspool.isa.SignalFrame;
import dev.unspool.isa.StubReader;
import dev.unspool.isa.aarch64.Aarch64;
import java.util.List;

/** 32-bit Arm. Its frame pointer is Thumb's, r7; ARM code uses r11. */
public final class Arm extends Architecture {
  private static final ElfSupplement ELF =
      new ElfSupplement(40, 2, ElfSupplement.NO_RELOCATION, 160, true);
  private static final int FIRST_NAMED = 11;

  public static final Arm INSTANCE = new Arm();

  private Arm() {
    super(4, Operands.SP, 7, Operands.LR, Operands.PC);
  }

  @Override
  public ElfSupplement elf() {
    return ELF;
  }

  @Override
  public boolean isNamed(String machine) {
    return machine.startsWith("arm") && !machine.equals("arm64");
  }

  @Override
  public Architecture forTask(boolean is64Bit) {
    return is64Bit ? Aarch64.INSTANCE : this;
  }

  @Override
  public int sampleBit(int register, Architecture kernel, long mask) {
    if (kernel.wordSize() == Long.BYTES && register >= sp() && register <= pc()) {
      // A 64-bit kernel gives these three under its own numbers, and not always under the task's.
      int own = register == sp() ? kernel.sp() : register == lr() ? kernel.lr() : kernel.pc();
      return (mask >>> own & 1) != 0 ? own : register;
    }
    return register > pc() ? NO_REGISTER : register;
  }

  @Override
  public boolean isRevealedBy(long mask) {
    return false;
  }

  @Override
  public String registerName(int bit) {
    return bit < FIRST_NAMED ? "r" + bit : word("fp ip sp lr pc", bit - FIRST_NAMED);
  }

  @Override
  public long modeBit() {
    return 1;
  }

  @Override
  public long addressBits(long highestAddress) {
    return -1;
  }

  @Override
  public FrameRecord frameRecord() {
    return FrameRecord.NONE;
  }

  @Override
  public List<SignalFrame> vdsoSignalFrames() {
    return List.of();
  }

  @Override
  public boolean hasSynchronousTables() {
    return true;
  }

  @Override
  public int exceptionIndexSegment() {
    return 0x70000001; // PT_ARM_EXIDX
  }

  @Override
  public int stackStep() {
    return wordSize();
  }

  @Override
  public List<DisassemblyLine> disassemble(byte[] code, long address, boolean inIntelSyntax) {
    return List.of();
  }

  @Override
  public boolean hasPreciseEvents() {
    return false;
  }

  @Override
  public Decoder decoder(Code code) {
    return new ArmDecoder(code);
  }

  @Override
  public StubReader stubReader(long globalOffsetTable, long[] lazySlots) {
    return new ArmStubs();
  }
}
