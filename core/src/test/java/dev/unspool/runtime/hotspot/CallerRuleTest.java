package dev.unspool.runtime.hotspot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.base.Extent;
import dev.unspool.dwarf.frame.RegisterRule;
import dev.unspool.isa.Code;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The caller of each kind of instruction at which a JVM's frame is not what its size says. */
class CallerRuleTest {
  private static final long START = 0x7000_0000;
  private static final List<String> REGISTERS =
      List.of("ax dx cx bx si di fp sp r8 r9 r10 r11 r12 r13 r14 r15".split(" "));

  /** The code is followed by a safepoint. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # push rbp; sub rsp,32
          nmethod          | 48 | 55 4883ec20                   | [sp+0] sp+8 fp+0
          nmethod          | 48 | 4883ec20                      | [sp+8] sp+16 [sp+0]
          # sub rsp,40; mov [rsp+32],rbp
          nmethod          | 48 | 48896c2420                    | [sp+40] sp+48 fp+0
          nmethod          | 48 | 90                            | [sp+40] sp+48 [sp+32]
          # pop rbp; cmp rsp,[r15+40]; ja; ret
          nmethod          | 48 | 5d 493b6728 0f8700010000 c3   | [sp+8] sp+16 [sp+0]
          nmethod          | 48 | 493b6728 0f8700010000 c3      | [sp+0] sp+8 fp+0
          # call a barrier; pop rax; pop rcx
          nmethod          | 48 | e800100000 58 59              | [sp+56] sp+64 [sp+48]
          # jmp to rethrow an exception
          nmethod          | 48 | e900100000                    | [sp+0] sp+8 fp+0
          # a switch
          nmethod          | 48 | 41ff24c2                      | [sp+40] sp+48 [sp+32]
          vtable chunks    | 0  | ff6340                        | [sp+0] sp+8 fp+0
          # a loop that is left by a branch; leave; ret
          StubRoutines     | 0  | 7402 ebfc c9 c3               | [fp+8] fp+16 [fp+0]
          # pop rax; mov r13,rsp; sub rsp,24; mov [rsp],rax; jmp rcx
          I2C/C2I adapters | 0  | 58 4c8bec 4883ec18 48890424 ffe1 | [sp+0] sp+8 fp+0
          I2C/C2I adapters | 0  | 48890424 ffe1                 | ax+0 r13+0 fp+0
          # push 0; push rax; push rbp; mov rbp,rsp
          Interpreter      | 0  | 6a00 50 55 488bec             | ax+0 r13+0 fp+0
          # leave; pop r13; mov rsp,rbx; jmp r13
          Interpreter      | 0  | c9 415d 488be3 41ffe5         | none
          Interpreter      | 0  | 415d 488be3 41ffe5            | [sp+0] bx+0 fp+0
          # mov rbx,rax; pop rdx; pop rax; jmp rbx
          Interpreter      | 0  | 488bd8 5a 58 ffe3             | [sp+0] sp+16 fp+0
          # the next bytecode
          Interpreter      | 0  | 41ff24da                      | none
          """)
  void followsTheCodeToWhereTheFrameIsKnown(String name, int frameSize, String hex, String rule) {
    byte[] bytes = HexFormat.of().parseHex(hex.replace(" ", "") + "f4");
    Extent extent = new Extent(START, START + bytes.length);
    Code code = Code.of(START, ByteBuffer.wrap(bytes));
    int[] safepoints = {bytes.length - 1};
    CallerRule found =
        CallerRule.at(new CodeBlob(START, name, extent, code, frameSize, safepoints, null), START);
    assertThat(
            found == null
                ? "none"
                : text(found.pc()) + " " + text(found.sp()) + " " + text(found.fp()))
        .isEqualTo(rule);
  }

  private static String text(RegisterRule rule) {
    String sum = REGISTERS.get(rule.register()) + "+" + rule.offset();
    return rule.inMemory() ? "[" + sum + "]" : sum;
  }
}
