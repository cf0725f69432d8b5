package dev.unspool.unwind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.process.AddressSpace;
import dev.unspool.process.Mapping;
import dev.unspool.stack.End;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Moments that a recording seldom catches, and architectures that cannot run here. */
class MadeStacksTest {
  private static final long SIGNATURE = 0x5aL << 48;
  private static final String AARCH64 =
      """
      .globl _start
      _start: bl outer; brk 0
      outer: .cfi_startproc; stp x29, x30, [sp, -32]!; .cfi_def_cfa_offset 32
        .cfi_offset 29, -32; .cfi_offset 30, -24
      unlinked: mov x29, sp
      linked: bl leaf
      back: ldp x29, x30, [sp], 32
      popped: ret; .cfi_endproc
      leaf: .cfi_startproc; ret; .cfi_endproc
      sigreturn: nop
      restorer: mov x8, 139; svc 0
      """;

  @TempDir Path folder;

  @Test
  void signaturesAreStripped() {
    Built program = Built.assembled(folder, "aarch64-linux-gnu-gcc", AARCH64);
    Map<Integer, Long> lr = Map.of(30, program.address("back") | SIGNATURE);
    long root = (program.address("_start") + 4) | SIGNATURE;
    assertThat(program.unwind(program.snapshot(program.address("leaf"), lr, 0, root)))
        .isEqualTo("leaf linked _start root");
  }

  @Test
  void theCodeOverrulesATableThatOmitsTheEpilogue() {
    Built program = Built.assembled(folder, "aarch64-linux-gnu-gcc", AARCH64);
    Map<Integer, Long> lr = Map.of(30, program.address("_start") + 4);
    assertThat(
            program.unwind(
                program.snapshot(program.address("popped"), lr, 0, program.address("back"))))
        .isEqualTo("popped _start:analysed root");
  }

  @Test
  void aSignalOnAarch64KeepsTheInterruptedLinkRegister() {
    Built program = Built.assembled(folder, "aarch64-linux-gnu-gcc", AARCH64);
    long[] stack = new long[100];
    int x0 = 39;
    stack[x0 + 30] = program.address("back");
    stack[x0 + 31] = Built.STACK + 8 * 90;
    stack[x0 + 32] = program.address("leaf");
    stack[91] = program.address("_start") + 4;
    Map<Integer, Long> lr = Map.of(30, program.address("restorer"));
    assertThat(program.unwind(program.snapshot(program.address("leaf"), lr, stack)))
        .isEqualTo("leaf sigreturn leaf linked _start root");
  }

  @ParameterizedTest
  @CsvSource({"outer, true", "unlinked, true", "linked, false", "back, false", "popped, true"})
  void aChainLacksTheCallerOutsideTheFrameRecordsLife(String place, boolean lacks) {
    Built program = Built.assembled(folder, "aarch64-linux-gnu-gcc", AARCH64);
    long pc = program.address(place);
    long lr = program.address("_start") + 4;
    Snapshot snapshot = program.snapshot(pc, Map.of(30, lr | SIGNATURE));
    assertThat(new Unwinder(Tables.ofFiles()).callerMissingFromChain(program.space(), snapshot, pc))
        .isEqualTo(lacks ? lr : 0);
  }

  @ParameterizedTest
  @CsvSource({".arm, 119, 8", ".thumb, 173, 40"})
  void bothSignalFramesOfArmAreCrossed(String mode, int call, int r0) {
    Built program =
        Built.assembled(
            folder,
            "arm-linux-gnueabihf-gcc",
            """
            .syntax unified; .globl _start
            _start: bl leaf; udf 0
            leaf: bx lr
            sigreturn: nop; %s
            restorer: mov r7, %d; svc 0; nop; nop
            """
                .formatted(mode, call));
    long[] stack = new long[64];
    stack[r0 + 13] = Built.STACK + 4 * 60;
    stack[r0 + 14] = program.address("_start") + 4;
    stack[r0 + 15] = program.address("leaf");
    Map<Integer, Long> lr =
        Map.of(14, program.address("restorer") + (mode.equals(".thumb") ? 1 : 0));
    assertThat(program.unwind(program.snapshot(program.address("leaf"), lr, stack)))
        .isEqualTo("leaf sigreturn:analysed leaf _start:analysed root");
  }

  @ParameterizedTest
  @CsvSource({"stub, 0", "lazy, 0", "pushed, 1", "first, 1", "binding, 2"})
  void aPltEntryIsLeftAtEveryInstruction(String place, int pushed) {
    Built program =
        Built.assembled(
            folder,
            "gcc",
            """
            .globl _start
            _start: call stub; hlt
            first: push got+8(%rip)
            binding: jmp *got+16(%rip)
            stub: jmp *got+24(%rip)
            lazy: push $7
            pushed: jmp first
            .data; got: .quad 0, 0, 0, 0
            """);
    long[] stack = new long[3];
    stack[pushed] = program.address("_start") + 5;
    assertThat(program.unwind(program.snapshot(program.address(place), Map.of(), stack)))
        .isEqualTo(place + " _start:analysed root");
  }

  @Test
  void onlySoManyInstructionsAreFollowedToAReturn() {
    Built program = Built.assembled(folder, "gcc", "_start: nop; near: .fill 99999,1,0x90; ret");
    assertThat(program.code().analyser.exits(program.address("near"), false)).hasSize(1);
    assertThat(program.code().analyser.exits(program.address("_start"), false)).isEmpty();
  }

  @Test
  void aStaleReturnAddressIsPassedOver() {
    Built program = endless();
    long stale = program.address("elsewhere") + 5;
    long root = program.address("_start") + 7;
    Snapshot whole = program.snapshot(program.address("spin"), Map.of(), stale, root, 0, root);
    assertThat(program.unwind(whole)).isEqualTo("spin _start:analysed root");
    Snapshot cut = program.snapshot(program.address("spin"), Map.of(), stale, 0);
    assertThat(program.unwind(cut)).isEqualTo("spin no-table");
  }

  @Test
  void aMissingBinaryIsLeftOnlyByAnUnambiguousFrameRecord() {
    Built program = endless();
    Binaries binaries = new Binaries(BinaryFinder.local());
    binaries.intern(Binary.Kind.MEMORY, "takes the program's number", null, 0, 0);
    Binary gone = binaries.intern(Binary.Kind.FILE, "/gone.so", null, 0, 0);
    AddressSpace space = program.space().with(new Mapping(0x1000, 0x2000, 0, gone, true));
    long caller = program.address("_start") + 2;
    Map<Integer, Long> fp = Map.of(6, Built.STACK + 8);
    Unwinder unwinder = new Unwinder(Tables.ofFiles());
    assertThat(unwinder.unwind(space, program.snapshot(0x1100, fp, 0, 0, caller), 9, new Frames()))
        .isEqualTo(End.ROOT);
    assertThat(
            unwinder.unwind(
                space, program.snapshot(0x1100, fp, 0x1200, 0, caller), 9, new Frames()))
        .isEqualTo(End.NO_BINARY);
    assertThat(unwinder.unwind(space, program.snapshot(0x3000, fp), 9, new Frames()))
        .isEqualTo(End.UNMAPPED);
  }

  private Built endless() {
    return Built.assembled(
        folder,
        "gcc",
        """
        .globl _start
        _start: call *%rax; call endless; hlt
        endless: sub $24, %rsp
        spin: jmp spin
        elsewhere: call other; ret
        other: ret
        """);
  }
}
