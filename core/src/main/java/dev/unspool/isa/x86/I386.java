package dev.unspool.isa.x86;

import dev.unspool.isa.ElfSupplement;
import dev.unspool.isa.SignalFrame;
import java.util.List;

public final class I386 extends X86 {
  private static final ElfSupplement ELF =
      new ElfSupplement(3, 1, ElfSupplement.NO_RELOCATION, 42, false);

  public static final I386 INSTANCE = new I386();

  private I386() {
    super(4, 4, 5, new byte[] {0, 2, 3, 1, 7, 6, 4, 5, 8});
  }

  @Override
  public ElfSupplement elf() {
    return ELF;
  }

  @Override
  public boolean isNamed(String machine) {
    return List.of("i386", "i486", "i586", "i686", "x86").contains(machine);
  }

  @Override
  public boolean isRevealedBy(long mask) {
    return false;
  }

  @Override
  public List<SignalFrame> vdsoSignalFrames() {
    return Trampolines.I386_FRAMES;
  }
}
