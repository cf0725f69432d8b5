package dev.unspool.record.step;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.isa.Architectures;
import dev.unspool.isa.HostArchitecture;
import dev.unspool.isa.Memory;
import dev.unspool.isa.Stepping;
import dev.unspool.record.event.BranchFilter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A loop adds 1 to a counter four times, and another thread may add to it too. */
class SharedDataTest {
  private static final Stepping ISA = ((HostArchitecture) Architectures.named("x86_64")).stepping();
  private static final int CODE = 0x1000;
  private static final int COUNTER = 0x2000;
  // Places in the kernel's user_regs_struct.
  private static final int AX = 8 * 10;
  private static final int DI = 8 * 14;
  private static final int IP = 8 * 16;

  /** mov (%rdi),%rax; inc %rax; mov %rax,(%rdi) */
  private static final String INCREMENT = "488b07" + "48ffc0" + "488907";

  /** The loop ends in {@code jmp}, or in {@code jnz} on the counter. */
  @ParameterizedTest
  @CsvSource({
    "ebf5, 4, 4, true",
    "ebf5, 50, 60, true",
    "ebf5, 50, 4, false",
    "75f5, 4, 4, true",
    "75f5, 50, 60, false"
  })
  void aChangedWordIsToleratedIfNoDecisionDependsOnIt(
      String branch, long loaded, long stored, boolean counts) {
    ByteBuffer space =
        ByteBuffer.allocate(0x4000).put(CODE, HexFormat.of().parseHex(INCREMENT + branch));
    Memory memory =
        (address, size) -> space.slice((int) address, size).order(ByteOrder.LITTLE_ENDIAN);
    ByteBuffer registers =
        ByteBuffer.allocate(ISA.registersSize() + ISA.floatsSize()).order(ByteOrder.LITTLE_ENDIAN);
    BranchTrace trace = new BranchTrace(ISA, memory, BranchFilter.ANY, 4);
    assertThat(trace.plan(registers.putLong(IP, CODE).putLong(DI, COUNTER))).isTrue();

    space.order(ByteOrder.LITTLE_ENDIAN).putLong(COUNTER, stored);
    assertThat(trace.arrive(registers.putLong(AX, loaded))).isEqualTo(counts);
  }
}
