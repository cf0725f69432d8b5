package dev.unspool.isa;

import dev.unspool.elf.ElfFile;
import org.jspecify.annotations.Nullable;

/**
 * An architecture whose stacks can be unwound. It is a property of the data, never of the host.
 * Registers have their DWARF numbers.
 */
public enum Architecture {
  X86_64(8, 7, 6, Architecture.NO_REGISTER, 16),
  I386(4, 4, 5, Architecture.NO_REGISTER, 8),
  AARCH64(8, 31, 29, 30, 32),
  /** Its frame pointer is Thumb's. ARM code uses r11, and neither has a fixed frame record. */
  ARM(4, 13, 7, 14, 15);

  public static final int NO_REGISTER = -1;

  private static final byte[] X86_64_BITS = {
    0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8
  };
  private static final byte[] I386_BITS = {0, 2, 3, 1, 7, 6, 4, 5, 8};

  private final int wordSize;
  private final int sp;
  private final int fp;
  private final int lr;
  private final int pc;

  Architecture(int wordSize, int sp, int fp, int lr, int pc) {
    this.wordSize = wordSize;
    this.sp = sp;
    this.fp = fp;
    this.lr = lr;
    this.pc = pc;
  }

  /** The architecture of a file's code, if it is one of these. */
  public static @Nullable Architecture of(ElfFile file) {
    return switch (file.machine()) {
      case ElfFile.EM_X86_64 -> X86_64;
      case ElfFile.EM_386 -> I386;
      case ElfFile.EM_AARCH64 -> AARCH64;
      case ElfFile.EM_ARM -> ARM;
      default -> null;
    };
  }

  /** The architecture that {@code uname -m} calls so, if it is one of these. */
  public static @Nullable Architecture named(String machine) {
    return switch (machine) {
      case "x86_64", "amd64" -> X86_64;
      case "i386", "i486", "i586", "i686", "x86" -> I386;
      case "aarch64", "arm64" -> AARCH64;
      default -> machine.startsWith("arm") ? ARM : null;
    };
  }

  /** What a 32-bit or a 64-bit task runs as, under a kernel of this family. */
  public Architecture forTask(boolean is64Bit) {
    return switch (this) {
      case X86_64, I386 -> is64Bit ? X86_64 : I386;
      case AARCH64, ARM -> is64Bit ? AARCH64 : ARM;
    };
  }

  public int wordSize() {
    return wordSize;
  }

  public int sp() {
    return sp;
  }

  public int fp() {
    return fp;
  }

  /** The register in which a call leaves the return address, or {@link #NO_REGISTER}. */
  public int lr() {
    return lr;
  }

  public boolean hasLr() {
    return lr != NO_REGISTER;
  }

  public int pc() {
    return pc;
  }

  /** The bit of a return address that selects Thumb and is no part of the address, if any. */
  public long modeBit() {
    return this == ARM ? 1 : 0;
  }

  /** The bit of a sample's register mask that stands for a register, or {@link #NO_REGISTER}. */
  public int sampleBit(int register, Architecture kernel, long mask) {
    if (this == X86_64 || this == I386) {
      byte[] bits = this == X86_64 ? X86_64_BITS : I386_BITS;
      return register < bits.length ? bits[register] : NO_REGISTER;
    }
    if (this == ARM && kernel == AARCH64 && register >= sp && register <= pc) {
      // A 64-bit kernel gives these three under its own numbers, and not always under the task's.
      int own = register == sp ? AARCH64.sp : register == lr ? AARCH64.lr : AARCH64.pc;
      return (mask >>> own & 1) != 0 ? own : register;
    }
    return this == ARM && register > pc ? NO_REGISTER : register;
  }
}
