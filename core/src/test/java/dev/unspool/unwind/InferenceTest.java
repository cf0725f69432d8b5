package dev.unspool.unwind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.dwarf.frame.Row;
import dev.unspool.unwind.flow.Analyser;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A caller that no table gave is shown only when the other candidates are ruled out. */
class InferenceTest {
  private static final int RDI = 5;
  private static final int RBP = 6;
  private static final int R9 = 9;
  private static final int LR = 30;

  /** `outer` has a table and a frame of one word, and calls through a pointer or directly. */
  private static final String CALLERS =
      """
      .macro function name; .type \\name,@function; \\name:
      .endm
      .macro end name; .size \\name,.-\\name; .endm
      .globl _start
      _start: call *%rax
      started: hlt
      function outer; .cfi_startproc; push %rbx; .cfi_adjust_cfa_offset 8; call *%rax
      computed: call subject
      direct: pop %rbx; .cfi_adjust_cfa_offset -8; ret; .cfi_endproc; end outer
      """;

  @TempDir Path folder;
  private Built program;

  private void assemble(String text) {
    program = Built.assembled(folder, "gcc", CALLERS + text);
  }

  private long at(String label) {
    return program.address(label);
  }

  private String unwind(String pc, Map<Integer, Long> registers, long... stack) {
    return program.unwind(program.snapshot(at(pc), registers, stack));
  }

  @Test
  void aReturnAddressThatWasPoppedIsFoundInItsRegister() {
    assemble("subject: pop %r9; here: jmp *%r9");
    assertThat(unwind("here", Map.of(R9, at("computed")), 0, at("started")))
        .isEqualTo("here outer:analysed _start root");
  }

  @Test
  void aRegisterAndTheStackThatBothOfferACallerRuleEachOtherOut() {
    assemble("subject: pop %r9; here: jmp *%r9");
    assertThat(unwind("here", Map.of(R9, at("computed")), at("started"), at("started")))
        .isEqualTo("here no-table");
  }

  @Test
  void aReturnIsFoundThousandsOfInstructionsAway() {
    assemble(
        """
        subject: push %rbx; sub $16,%rsp
        first: .rept 3000; mulpd %xmm1,%xmm0; inc %rdi; .endr
        second: .rept 9000; mulpd %xmm1,%xmm0; .endr
        add $16,%rsp; pop %rbx; ret
        """);
    Analyser analyser = program.code().analyser;
    // The later searches follow the route of the first.
    for (long address : new long[] {at("second"), at("first"), at("first") + 7 * 1000}) {
      Row row = analyser.exits(address, false).getFirst().row();
      assertThat(UnwindTrace.describe(row)).isEqualTo("cfa=r7+32 return=[cfa-8] r3=[cfa-16]");
    }
  }

  @Test
  void aStackPointerSurvivesInAScratchRegisterThatTheCalleeLeavesAlone() {
    assemble(
        """
        subject: mov %rsp,%r9; and $-32,%rsp; call helper
        here: mov %r9,%rsp; ret
        helper: inc %rax; ret
        """);
    assertThat(
            unwind(
                "helper",
                Map.of(R9, Built.STACK + 16),
                at("here"),
                0,
                at("computed"),
                0,
                at("started")))
        .isEqualTo("helper subject:analysed outer:analysed _start root");
  }

  private static final String IN_RED_ZONE =
      """
      function subject; .cfi_startproc; mov %rsp,%rax; sub %rdi,%rsp; mov %rax,-8(%rsp)
      .cfi_escape 0x0f, 5, 0x77, 0x78, 0x06, 0x23, 8
      here: mov -8(%rsp),%rsp; ret; .cfi_endproc; end subject
      """;

  @Test
  void aRuleThatReadsTheRedZoneLeavesTheOneDirectCall() {
    assemble(IN_RED_ZONE);
    assertThat(unwind("here", Map.of(), 0, 0, at("direct"), 0, at("started")))
        .isEqualTo("here computed:analysed _start root");
  }

  @Test
  void withTwoComputedCallsItLeavesNone() {
    assemble(IN_RED_ZONE);
    assertThat(unwind("here", Map.of(), 0, 0, at("computed"), 0, at("started")))
        .isEqualTo("here red-zone");
  }

  @Test
  void aFramePointerIsNotFollowedPastAnotherCandidate() {
    assemble("subject: sub %rdi,%rsp; here: jmp here");
    Map<Integer, Long> fp = Map.of(RBP, Built.STACK + 8);
    assertThat(unwind("here", fp, 0, 0, at("started"))).isEqualTo("here _start:frame-pointer root");
    assertThat(unwind("here", fp, at("computed"), 0, at("started"))).isEqualTo("here no-table");
  }

  @Test
  void aBlankEntryIsNotBelievedOnceTheStackPointerHasMoved() {
    assemble(
        """
        function subject; .cfi_startproc
        push %rbx
        pushed: pop %rbx; ret; .cfi_endproc; end subject
        function swap; .cfi_startproc; mov 8(%rdi),%rsp
        switched: push 16(%rdi); ret; .cfi_endproc; end swap
        """);
    assertThat(unwind("subject", Map.of(), at("started"))).isEqualTo("subject _start root");
    assertThat(unwind("pushed", Map.of(), at("started"), at("computed"), 0, at("started")))
        .isEqualTo("pushed outer:analysed _start root");
    assertThat(unwind("switched", Map.of(RDI, 0x1000L), 0, 0)).isEqualTo("switched stack-switch");
  }

  private static final String FIBER =
      """
      function subject; .cfi_startproc; push %rbx; .cfi_adjust_cfa_offset 8
      here: pop %rbx; .cfi_adjust_cfa_offset -8; ret; .cfi_endproc; end subject
      nop; function finish; ret; end finish
      nop; ends: mov $60,%eax; syscall
      nop; function other; nop; within: ret; end other
      """;

  @ParameterizedTest
  @ValueSource(strings = {"finish", "ends"})
  void anAddressThatWasPlantedMarksTheEntryOfAFiber(String planted) {
    assemble(FIBER);
    assertThat(unwind("here", Map.of(), 0, at(planted))).isEqualTo("here root");
  }

  @Test
  void soDoesWhatIsNoAddressButNotWhatMayBeALostMappingOrGarbage() {
    assemble(FIBER);
    assertThat(unwind("here", Map.of(), 0, 0)).isEqualTo("here root");
    assertThat(unwind("here", Map.of(), 0, 0xdeadbeefdeadbeefL)).isEqualTo("here root");
    assertThat(unwind("here", Map.of(), 0, 0x7f1234567890L)).isEqualTo("here bad-table");
    assertThat(unwind("here", Map.of(), 0, at("within"), 0)).isEqualTo("here bad-table");
  }

  @Test
  void aTrampolineThatNeverReturnsIsARoot() {
    assemble("function subject; call *%rbx; back: ud2; end subject");
    assertThat(unwind("computed", Map.of(), 0, at("back"), 0)).isEqualTo("computed subject root");
  }

  @ParameterizedTest
  @CsvSource({"$16, here computed:analysed _start root", "%rdi, here no-registers"})
  void aFixedFrameNeedsNoFramePointer(String size, String expected) {
    assemble(
        """
        function subject; .cfi_startproc; push %rbp; mov %rsp,%rbp; .cfi_def_cfa %rbp,16
        sub SIZE,%rsp; here: syscall; leave; ret; .cfi_endproc; end subject
        """
            .replace("SIZE", size));
    int rbp = 6;
    assertThat(
            unwind("here", Map.of(rbp, Snapshot.UNKNOWN), 0, 0, 0, at("direct"), 0, at("started")))
        .isEqualTo(expected);
  }

  @Test
  void aTableThatTheCodeDisputesFindsNoRoot() {
    assemble(
        """
        function subject; .cfi_startproc; push %rbx; .cfi_adjust_cfa_offset 8
        sub $16,%rsp; call *%rax
        back: add $16,%rsp; pop %rbx; .cfi_adjust_cfa_offset -8; ret; .cfi_endproc; end subject
        """);
    assertThat(unwind("computed", Map.of(), 0, at("back"), 0, 0, 0, at("started")))
        .isEqualTo("computed subject _start:analysed root");
    assertThat(unwind("computed", Map.of(), 0, at("back"), 0, 0, 0, 1 << 20))
        .isEqualTo("computed subject bad-table");
  }

  /** Haskell's functions, and an interpreter's handlers. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "function subject; nop; here: jmp *(%rbp); end subject",
        "subject: nop; here: test %eax,%eax; jz 1f; jmp *%rcx; 1: call outer; ret"
      })
  void codeThatIsJumpedToIsNoRootForAZeroOnTopOfTheStack(String code) {
    assemble(code);
    assertThat(unwind("here", Map.of(), 0, 0)).isEqualTo("here no-table");
  }

  @Test
  void aDirectCallRulesOutAReturnThatLiesInTheNextFunction() {
    assemble("subject: push %rbx; call *%rax; back: add $24,%rsp; ret");
    assertThat(unwind("computed", Map.of(), 0, at("back"), 0, at("direct"), 0, at("started")))
        .isEqualTo("computed subject no-table");
  }

  @Test
  void aRetpolineIsAComputedJumpOrAReturn() {
    assemble(
        """
        subject: call 1f; 2: pause; lfence; jmp 2b; 1: mov %rax,(%rsp); ret
        leaf: push %rbx
        here: pop %rbx; call 1f; 2: pause; lfence; jmp 2b; 1: lea 8(%rsp),%rsp; ret
        spin: jmp spin
        """);
    assertThat(unwind("here", Map.of(), 0, at("direct"), 0, at("started")))
        .isEqualTo("here computed:analysed _start root");
    // Were the call of the thunk thought not to fit, the caller above it would be the only one
    // left.
    assertThat(unwind("spin", Map.of(), at("direct"), 0, at("started"))).isEqualTo("spin no-table");
  }

  private void assembleI386(String text) {
    program =
        Built.assembled(
            folder,
            "i686-linux-gnu-gcc",
            ".globl _start; _start: call *%eax; started: hlt; outer: call *%eax; back: ret;"
                + text);
  }

  @Test
  void aCalleeThatPopsItsArgumentsMovesTheStackPointer() {
    assembleI386(
        "here: push %eax; push %eax; push %eax; call pops; pop %eax; pop %eax; ret; pops: ret $4");
    assertThat(unwind("here", Map.of(), at("back"), at("started")))
        .isEqualTo("here outer:analysed _start:analysed root");
  }

  @Test
  void aCallThatFetchesTheProgramCounterLeavesNoReturnAddress() {
    assembleI386("subject: call here; here: pop %ebx; spin: jmp spin");
    assertThat(program.code().analyser.decoder().callBefore(at("here"))).isNull();
  }

  /** clang 14 writes all of a function's directives after its prologue. */
  @Test
  void aTableThatOmitsThePrologueOnAarch64DoesNotShowTheCallerTwice() {
    program =
        Built.assembled(
            folder,
            "aarch64-linux-gnu-gcc",
            """
            .globl _start
            _start: bl outer; brk 0
            outer: .cfi_startproc; stp x29, x30, [sp, -16]!
              .cfi_def_cfa_offset 16; .cfi_offset 29, -16; .cfi_offset 30, -8; bl inner
            back: ldp x29, x30, [sp], 16; ret; .cfi_endproc
            inner: .cfi_startproc; stp x29, x30, [sp, -32]!
            here: str x19, [sp, 16]; mov x29, sp
              .cfi_def_cfa 29, 32; .cfi_offset 19, -16; .cfi_offset 29, -32; .cfi_offset 30, -24
              blr x19; ldr x19, [sp, 16]; ldp x29, x30, [sp], 32; ret; .cfi_endproc
            """);
    assertThat(unwind("here", Map.of(LR, at("back")), 0, at("back"), 0, 0, 0, at("_start") + 4))
        .isEqualTo("here outer:analysed _start root");
  }

  @ParameterizedTest
  @ValueSource(strings = {"br x1", "b other"})
  void norOneThatOmitsTheEpilogueBeforeATailCall(String jump) {
    program =
        Built.assembled(
            folder,
            "aarch64-linux-gnu-gcc",
            """
            .globl _start
            _start: blr x0; brk 0
            outer: .cfi_startproc; stp x29, x30, [sp, -16]!; mov x29, sp
              .cfi_def_cfa 29, 16; .cfi_offset 29, -16; .cfi_offset 30, -8; blr x0
            back: ldp x29, x30, [sp], 16; ret; .cfi_endproc
            inner: .cfi_startproc; sub sp, sp, 32; stp x29, x30, [sp, 16]; add x29, sp, 16
              .cfi_def_cfa 29, 16; .cfi_offset 29, -16; .cfi_offset 30, -8
              blr x0; ldp x29, x30, [sp, 16]
            restored: add sp, sp, 32
            popped: mov x0, x2
            jumping: %s; .cfi_endproc
            other: .cfi_startproc; .rept 50; nop; .endr; ret; .cfi_endproc
            """
                .formatted(jump));
    long root = at("_start") + 4;
    assertThat(
            unwind("restored", Map.of(LR, at("back"), 29, Built.STACK + 32), 0, 0, 0, 0, 0, root))
        .isEqualTo("restored outer:analysed _start root");
    for (String place : List.of("popped", "jumping")) {
      assertThat(unwind(place, Map.of(LR, at("back"), 29, Built.STACK), 0, root))
          .isEqualTo(place + " outer:analysed _start root");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"tail", "branches", "dispatches"})
  void theExceptionIndexIsOverruledBeforeASwitchAndATailCall(String place) {
    program =
        Built.assembled(
            folder,
            "arm-linux-gnueabihf-gcc",
            """
            .syntax unified; .globl _start, __aeabi_unwind_cpp_pr0
            _start: blx r3
            started: udf 0
            outer: .fnstart; push {r4, lr}; .save {r4, lr}; blx r3
            back: pop {r4, pc}; .fnend
            calls: .fnstart; push {r4, lr}; .save {r4, lr}; blx r3; pop {r4, lr}
            tail: bx r1; .fnend
            dispatches: .fnstart; push {r4, lr}; .save {r4, lr}; bx r1; .fnend
            .thumb; .rept 16; nop; .endr; .thumb_func
            branches: .fnstart; push {r4, lr}; .save {r4, lr}; tbb [pc, r0]; .byte 1, 1
            blx r3; pop {r4, pc}; .fnend; .rept 16; nop; .endr
            __aeabi_unwind_cpp_pr0: bx lr
            """);
    assertThat(unwind(place, Map.of(14, at("back")), 0, at("started")))
        .isEqualTo(place + " outer:analysed _start root");
  }

  @ParameterizedTest
  @CsvSource({"last, 0, :analysed", "body, 2, ''"})
  void theExceptionIndexIsNotOverruledByWhatFollowsACallThatDoesNotReturn(
      String place, int pushed, String origin) {
    program =
        Built.assembled(
            folder,
            "arm-linux-gnueabihf-gcc",
            """
            .syntax unified; .globl _start, __aeabi_unwind_cpp_pr0
            _start: blx r3
            started: udf 0
            outer: .fnstart; push {r4, lr}; .save {r4, lr}; blx r3
            back: pop {r4, pc}; .fnend
            last: .fnstart; push {r4, lr}; .save {r4, lr}
            body: mov r0, 0; blx r2; .fnend
            __aeabi_unwind_cpp_pr0: .fnstart; add sp, 8; pop {r4, pc}; .fnend
            """);
    long[] whole = {0, at("back"), 0, at("started")};
    long[] stack = Arrays.copyOfRange(whole, 2 - pushed, whole.length);
    assertThat(unwind(place, Map.of(14, at("back")), stack))
        .isEqualTo(place + " outer" + origin + " _start root");
  }
}
