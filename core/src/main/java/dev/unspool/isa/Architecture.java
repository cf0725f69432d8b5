package dev.unspool.isa;

import java.util.List;

/**
 * An instruction set with its calling convention, as Linux uses it. It is a property of the data,
 * never of the host. Each has a folder that answers all of these questions, and {@link
 * Architectures} lists them. Registers have their DWARF numbers.
 */
public abstract class Architecture {
  public static final int NO_REGISTER = -1;
  public static final int NO_SEGMENT = -1;

  // Fields and not methods, because the unwinder reads them for every sample.
  private final int wordSize;
  private final int sp;
  private final int fp;
  private final int lr;
  private final int pc;

  protected Architecture(int wordSize, int sp, int fp, int lr, int pc) {
    this.wordSize = wordSize;
    this.sp = sp;
    this.fp = fp;
    this.lr = lr;
    this.pc = pc;
  }

  public final int wordSize() {
    return wordSize;
  }

  public final int sp() {
    return sp;
  }

  public final int fp() {
    return fp;
  }

  /** The register in which a call leaves the return address, or {@link #NO_REGISTER}. */
  public final int lr() {
    return lr;
  }

  public final boolean hasLr() {
    return lr != NO_REGISTER;
  }

  public final int pc() {
    return pc;
  }

  /** How far a call instruction moves the stack pointer. */
  public final int pushedByCall() {
    return hasLr() ? 0 : wordSize;
  }

  /** The numbers by which ELF files speak of it. */
  public abstract ElfSupplement elf();

  /** Whether {@code uname -m} or the JVM calls it so. */
  public abstract boolean isNamed(String machine);

  /** What a 32-bit or a 64-bit task runs as, under a kernel of this family. */
  public abstract Architecture forTask(boolean is64Bit);

  /** The bit of a sample's register mask that stands for a register, or {@link #NO_REGISTER}. */
  public abstract int sampleBit(int register, Architecture kernel, long mask);

  /** Whether only an event of this architecture would sample these registers. */
  public abstract boolean isRevealedBy(long mask);

  /** What perf calls the register at a bit of a sample's mask. */
  public abstract String registerName(int bit);

  /** The bit of a code address that selects an instruction set, such as Thumb, or 0. */
  public abstract long modeBit();

  /**
   * The bits of a saved return address that are no signature of pointer authentication.
   *
   * @param highestAddress that the process has mapped
   */
  public abstract long addressBits(long highestAddress);

  public abstract FrameRecord frameRecord();

  /** The signal frames whose trampolines lie in the vdso, for when there is no copy of it. */
  public abstract List<SignalFrame> vdsoSignalFrames();

  /**
   * Whether its toolchains write unwind tables that are only meant for exceptions, and so omit
   * prologues, epilogues and the registers that a signal interrupted.
   */
  public abstract boolean hasSynchronousTables();

  /** The type of the ELF segment that indexes such tables, or {@link #NO_SEGMENT}. */
  public abstract int exceptionIndexSegment();

  /** The least by which code may move the stack pointer. */
  public abstract int stackStep();

  /**
   * Whether its counters heed {@code precise_ip}, and then give the instruction of an earlier
   * moment than the stack's.
   */
  public abstract boolean hasPreciseEvents();

  public abstract Decoder decoder(Code code);

  /** The instructions at an address, for people to read. Empty if there is no disassembler. */
  public abstract List<DisassemblyLine> disassemble(
      byte[] code, long address, boolean inIntelSyntax);

  /** {@code lazySlots} are the slots of the PLT's own relocations, in their order. */
  public abstract StubReader stubReader(long globalOffsetTable, long[] lazySlots);

  protected static String word(String words, int index) {
    String[] all = words.split(" ", -1);
    return index < all.length ? all[index] : "unknown";
  }
}
