package dev.unspool.isa.x86;

import dev.unspool.isa.ElfSupplement;
import dev.unspool.isa.HostArchitecture;
import dev.unspool.isa.HostArchitecture.SystemCall;
import dev.unspool.isa.SignalFrame;
import dev.unspool.isa.Stepping;
import dev.unspool.isa.SystemCalls;
import java.util.List;

public final class X86_64 extends X86 implements HostArchitecture {
  private static final ElfSupplement ELF = new ElfSupplement(62, 10, 1, 37, false);

  /** The kernel refuses DS, ES, FS and GS. */
  private static final long GENERAL_REGISTERS = 0xff0fff;

  public static final X86_64 INSTANCE = new X86_64();

  private X86_64() {
    super(8, 7, 6, new byte[] {0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8});
  }

  @Override
  public ElfSupplement elf() {
    return ELF;
  }

  @Override
  public boolean isNamed(String machine) {
    return machine.equals(machineName()) || machine.equals("amd64");
  }

  @Override
  public boolean isRevealedBy(long mask) {
    return mask == GENERAL_REGISTERS;
  }

  @Override
  public List<SignalFrame> vdsoSignalFrames() {
    return List.of();
  }

  @Override
  public String machineName() {
    return "x86_64";
  }

  @Override
  public long sampledRegisters() {
    return GENERAL_REGISTERS;
  }

  @Override
  public long optionalRegisters() {
    return 0;
  }

  @Override
  public long chainRegisters() {
    return 0;
  }

  @Override
  public int number(SystemCall call) {
    return switch (call) {
      case BPF -> 321;
      case GETTID -> 186;
      case PERF_EVENT_OPEN -> 298;
      case SCHED_SETATTR -> 314;
      case TIMER_CREATE -> 222;
      case TIMER_SETTIME -> 223;
      case TIMER_DELETE -> 226;
    };
  }

  @Override
  public SystemCalls systemCalls() {
    return new X86SystemCalls();
  }

  @Override
  public Stepping stepping() {
    return new X86Stepping();
  }
}
