package dev.unspool.record.step;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.isa.Memory;
import dev.unspool.isa.Stepping;
import dev.unspool.isa.aarch64.Aarch64Stepping;
import dev.unspool.record.event.BranchFilter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Assembled code, and made-up registers in the place of a thread. */
class Aarch64TraceTest {
  private static final int START = 0x1000;
  private static final Stepping ISA = new Aarch64Stepping();

  @TempDir Path folder;
  private final ByteBuffer registers = ByteBuffer.allocate(ISA.registersSize());

  private BranchTrace traceOf(String code) throws IOException {
    require("clang", "llvm-objcopy");
    sh(
        folder,
        "echo \"$1\" | clang --target=aarch64-linux-gnu -march=armv8.3-a -c -x assembler -o a.o -"
            + " && llvm-objcopy -O binary a.o code",
        code + "; svc 0");
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(folder.resolve("code")));
    Memory memory = (address, _) -> address == START ? bytes.slice() : ByteBuffer.allocate(0);
    return new BranchTrace(ISA, memory, BranchFilter.ANY, 8);
  }

  private ByteBuffer at(int instruction) {
    return registers.putLong(8 * 32, START + 4L * instruction);
  }

  /** The value is in x1 and x30, and the flags are N, Z, C and V. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          b.eq 1f           | 0x0              | 0100 | 2
          b.ne 1f           | 0x0              | 0100 | 1
          b.hi 1f           | 0x0              | 0110 | 1
          b.lt 1f           | 0x0              | 0001 | 2
          b.gt 1f           | 0x0              | 1001 | 2
          cbz w1, 1f        | 0x100000000      | 0000 | 2
          cbz x1, 1f        | 0x100000000      | 0000 | 1
          tbnz x1, 32, 1f   | 0x100000000      | 0000 | 2
          tbz w1, 3, 1f     | 0x8              | 0000 | 1
          bl 1f             | 0x0              | 0000 | 2
          blr x1            | 0x1008           | 0000 | 2
          braa x1, x2       | 0x2a000000001008 | 0000 | 2
          ret               | 0x1008           | 0000 | 2
          retaa             | 0x2a000000001008 | 0000 | 2
          paciasp           | 0x0              | 0000 | 1
          casp x0,x1,x2,x3,[x4] | 0x0          | 0000 | 1
          """)
  void aDecisionIsReadFromTheRegisters(String instruction, long value, String flags, int stop)
      throws IOException {
    BranchTrace trace = traceOf(instruction + "; svc 0; 1:");
    registers
        .putLong(8, value)
        .putLong(8 * 30, value)
        .putLong(8 * 33, Long.parseLong(flags, 2) << 28);
    assertThat(trace.plan(at(0))).isTrue();
    assertThat(trace.stop()).isEqualTo(START + 4L * stop);
  }

  @Test
  void noStopFallsWithinAnExclusivePair() throws IOException {
    BranchTrace trace =
        traceOf("nop; 0: ldaxr w0, [x1]; cmp w0, w2; b.ne 1f; stlxr w3, w4, [x1]; cbnz w3, 0b; 1:");
    assertThat(trace.plan(at(0))).isTrue();
    assertThat(trace.stop()).isEqualTo(START + 4);
    assertThat(trace.arrive(at(1)) && trace.plan(registers)).isTrue();
    assertThat(new long[] {trace.stop(), trace.otherStop()})
        .containsExactly(START + 20, START + 24);

    assertThat(trace.arrive(at(6))).isTrue();
    ByteBuffer stack = ByteBuffer.wrap(trace.entries()).order(ByteOrder.nativeOrder());
    assertThat(new long[] {stack.limit(), stack.getLong(0), stack.getLong(8)})
        .containsExactly(24, START + 12, START + 24);
  }

  @Test
  void aPairWithoutABranchIsPassedOver() throws IOException {
    BranchTrace trace = traceOf("0: ldxr x0, [x1]; add x0, x0, 1; stxr w3, x0, [x1]; cbnz w3, 0b");
    assertThat(trace.plan(at(0))).isTrue();
    assertThat(trace.stop()).isEqualTo(START + 12);
  }
}
