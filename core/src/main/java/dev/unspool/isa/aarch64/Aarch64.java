package dev.unspool.isa.aarch64;

import dev.unspool.isa.Architecture;
import dev.unspool.isa.Code;
import dev.unspool.isa.Decoder;
import dev.unspool.isa.DisassemblyLine;
import dev.unspool.isa.ElfSupplement;
import dev.unspool.isa.FrameRecord;
import dev.unspool.isa.HostArchitecture;
import dev.unspool.isa.HostArchitecture.SystemCall;
import dev.unspool.isa.SignalFrame;
import dev.unspool.isa.Stepping;
import dev.unspool.isa.StubReader;
import dev.unspool.isa.SystemCalls;
import dev.unspool.isa.arm.Arm;
import java.util.List;

public final class Aarch64 extends Architecture implements HostArchitecture {
  private static final ElfSupplement ELF = new ElfSupplement(183, 258, 257, 1032, true);
  private static final int VECTOR_GRANULES = 46;

  /** No kernel gives a process less than this many bits of address. */
  private static final long SMALLEST_SPACE = (1L << 36) - 1;

  public static final Aarch64 INSTANCE = new Aarch64();

  private Aarch64() {
    super(8, 31, 29, 30, 32);
  }

  @Override
  public ElfSupplement elf() {
    return ELF;
  }

  @Override
  public boolean isNamed(String machine) {
    return machine.equals(machineName()) || machine.equals("arm64");
  }

  @Override
  public Architecture forTask(boolean is64Bit) {
    return is64Bit ? this : Arm.INSTANCE;
  }

  @Override
  public int sampleBit(int register, Architecture kernel, long mask) {
    return register;
  }

  @Override
  public boolean isRevealedBy(long mask) {
    long spAndPc = 1L << sp() | 1L << pc();
    return (mask & spAndPc) == spAndPc;
  }

  @Override
  public String registerName(int bit) {
    return bit < lr() ? "x" + bit : bit == VECTOR_GRANULES ? "vg" : word("lr sp pc", bit - lr());
  }

  @Override
  public long modeBit() {
    return 0;
  }

  /** Nothing in a recording says how wide an address is, but the highest mapping shows it. */
  @Override
  public long addressBits(long highestAddress) {
    return -1L >>> Long.numberOfLeadingZeros(highestAddress | SMALLEST_SPACE);
  }

  @Override
  public FrameRecord frameRecord() {
    return FrameRecord.ANYWHERE;
  }

  @Override
  public List<SignalFrame> vdsoSignalFrames() {
    return List.of(Aarch64Decoder.SIGNAL_FRAME);
  }

  @Override
  public boolean hasSynchronousTables() {
    return true;
  }

  @Override
  public int exceptionIndexSegment() {
    return NO_SEGMENT;
  }

  @Override
  public int stackStep() {
    return 16;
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
    return new Aarch64Decoder(code);
  }

  @Override
  public StubReader stubReader(long globalOffsetTable, long[] lazySlots) {
    return new Aarch64Stubs();
  }

  @Override
  public String machineName() {
    return "aarch64";
  }

  @Override
  public long sampledRegisters() {
    return (2L << pc()) - 1;
  }

  @Override
  public long optionalRegisters() {
    return 1L << VECTOR_GRANULES; // the size of a frame with SVE's vectors depends on it
  }

  @Override
  public long chainRegisters() {
    return 1L << lr();
  }

  @Override
  public int number(SystemCall call) {
    return switch (call) {
      case BPF -> 280;
      case GETTID -> 178;
      case PERF_EVENT_OPEN -> 241;
      case SCHED_SETATTR -> 274;
      case TIMER_CREATE -> 107;
      case TIMER_SETTIME -> 110;
      case TIMER_DELETE -> 111;
    };
  }

  @Override
  public SystemCalls systemCalls() {
    return new Aarch64SystemCalls();
  }

  @Override
  public Stepping stepping() {
    return new Aarch64Stepping();
  }
}
