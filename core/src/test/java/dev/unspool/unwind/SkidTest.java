package dev.unspool.unwind;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Samples of precise events: the instruction of one moment with the stack of a later one. */
class SkidTest {
  private static final int FP = 6;

  private static final String CODE =
      """
      .macro function name; .type \\name,@function; \\name: .cfi_startproc
      .endm
      .macro end name; .cfi_endproc; .size \\name,.-\\name; .endm
      .globl _start
      _start: call outer
      started: hlt
      function outer; call subject
      direct: call other
      elsewhere: call *%rax
      computed: ret; end outer
      function subject; call *%rax
      again: ret; end subject
      function other; ret; end other
      function framed; push %rbp; .cfi_def_cfa_offset 16; .cfi_offset 6,-16; mov %rsp,%rbp
      .cfi_def_cfa_register 6; push %rbx
      body: pop %rbx; pop %rbp; .cfi_def_cfa 7,8; ret; end framed
      """;

  private static Built program;

  @BeforeAll
  static void assemble(@TempDir Path folder) {
    program = Built.assembled(folder, "gcc", CODE);
  }

  /** The stack as a precise event has it, then as any other would. Words are labels, or 0. */
  private static String unwind(String pc, long fp, String... words) {
    long[] stack = new long[words.length];
    for (int i = 0; i < words.length; i++) {
      stack[i] = words[i].equals("0") ? 0 : program.address(words[i]);
    }
    Snapshot snapshot = program.snapshot(program.address(pc), Map.of(FP, fp), stack);
    String plain = program.unwind(snapshot);
    snapshot.setPrecise();
    String precise = program.unwind(snapshot);
    return precise.equals(plain) ? plain : precise + ", not " + plain;
  }

  @Test
  void aStackThatFitsIsKept() {
    assertThat(unwind("subject", 0, "direct", "started")).isEqualTo("subject outer _start root");
    assertThat(unwind("subject", 0, "computed", "started"))
        .isEqualTo("subject elsewhere _start root");
    assertThat(unwind("body", Built.STACK + 8, "0", "0", "computed", "started"))
        .isEqualTo("body elsewhere _start root");
  }

  @Test
  void afterAReturnNoCallerIsSkipped() {
    assertThat(unwind("subject", 0, "started")).isEqualTo("subject skid, not subject _start root");
  }

  @Test
  void theNextCallIsNotTakenForThisOne() {
    assertThat(unwind("subject", 0, "elsewhere", "started"))
        .isEqualTo("subject skid, not subject direct _start root");
  }

  @Test
  void withinACalleeTheFunctionDoesNotBecomeItsOwnCaller() {
    assertThat(unwind("subject", 0, "again", "direct", "started"))
        .isEqualTo("subject skid, not subject subject outer _start root");
  }

  @Test
  void anotherFunctionsFrameRecordIsNotFollowed() {
    assertThat(unwind("body", Built.STACK + 16, "0", "0", "0", "computed", "started"))
        .isEqualTo("body skid, not body elsewhere _start root");
  }

  @Test
  void aZeroInTheWrongSlotIsNoRoot() {
    assertThat(unwind("subject", 0, "0", "direct", "started")).startsWith("subject skid, not");
  }
}
