package dev.unspool.isa;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.elf.ElfFile;
import dev.unspool.isa.Instruction.Flow;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each line has an instruction for the assembler, and what it does. Registers go by their numbers,
 * a question mark is a value that is not followed, and targets count from the instruction.
 */
class ArmDecodersTest {
  private static final long START = 0x2000000;
  private static final int SPACING = 16;

  private static final String A64 =
      """
      stp x29, x30, [sp, -32]!   | [r31-32]=r29 [r31-24]=r30 r31=r31-32
      stp x19, xzr, [sp, 16]     | [r31+16]=r19 [r31+24]=?
      stp w1, w2, [sp, -16]!     | r31=r31-16
      stp d8, d9, [sp, -64]!     | r31=r31-64
      ldp q0, q1, [sp], 64       | r31=r31+64
      ldp x29, x30, [sp], 32     | r29=[r31] r30=[r31+8] r31=r31+32
      ldp w1, w2, [x0]           | r1=? r2=?
      str x30, [sp, -16]!        | [r31-16]=r30 r31=r31-16
      ldr x30, [sp], 16          | r30=[r31] r31=r31+16
      ldr x19, [sp, 4000]        | r19=[r31+4000]
      ldur x19, [x29, -8]        | r19=[r29-8]
      ldrsw x1, [x0, 4]          | r1=?
      ldr x1, [x2, x3, lsl 3]    | r1=?
      ldrb w1, [x2, w3, uxtw]    | r1=?
      ldr x1, .+8                | r1=?
      ldr d1, [x2, x3]           |
      str x1, [x2, x3]           |
      prfm pldl1keep, [x0, 64]   |
      prfm pldl1keep, [x0, x1]   |
      mov x29, sp                | r29=r31
      mov x1, x30                | r1=r30
      mov w1, w30                | r1=?
      sub sp, sp, 2, lsl 12      | r31=r31-8192
      mov x12, 0x10000           | r12=65536
      movk x12, 1, lsl 16        | r12=?
      sub sp, sp, x12            | r31=r31-r12
      and sp, x9, -64            | r31=?
      addvl sp, sp, -2           | r31=?
      cmp x1, 3                  |
      ccmp x1, x2, 4, eq         |
      paciasp                    |
      bl .-0x1000                | call -4096
      b .+0x1000000              | jump +16777216
      b.ne .-8                   | maybe jump -8
      cbz x0, .+64               | maybe jump +64
      tbnz x0, 40, .-64          | maybe jump -64
      blr x3                     | computed_call
      blraa x3, x4               | computed_call
      br x3                      | r32=r3 computed_jump
      br x17                     | tail_call
      ret                        | r32=r30 return
      retaa                      | r32=r30 return
      ret x15                    | r32=r15 return
      svc 0                      | system_call
      brk 1000                   | trap
      udf 0                      | trap
      """;

  /** These read alike in ARM and Thumb, which has most of them narrow and wide. */
  private static final String ARM_AND_THUMB =
      """
      push {r4, lr}              | [r13-4]=r14 [r13-8]=r4 r13=r13-8
      push {r8, lr}              | [r13-4]=r14 [r13-8]=r8 r13=r13-8
      pop {r4, pc}               | r15=[r13+4] r4=[r13] r13=r13+8 return
      pop {r4, lr}               | r14=[r13+4] r4=[r13] r13=r13+8
      ldm r1, {r1, r2}           | r2=[r1+4] r1=[r1]
      str lr, [sp, -4]!          | [r13-4]=r14 r13=r13-4
      ldr pc, [sp], 4            | r15=[r13] r13=r13+4 return
      ldr r3, [sp, 8]            | r3=[r13+8]
      ldr r8, [r7, -8]           | r8=[r7-8]
      ldr r3, [pc, 8]            | r3=?
      ldr lr, [r1, r2]           | r14=?
      strd r4, r5, [sp, -16]!    | [r13-16]=r4 [r13-12]=r5 r13=r13-16
      ldrd r4, r5, [sp], 16      | r4=[r13] r5=[r13+4] r13=r13+16
      vpush {d8-d11}             | r13=r13-32
      vpop {d8}                  | r13=r13+8
      sub sp, 16                 | r13=r13-16
      sub sp, 0x2400             | r13=r13-9216
      add r7, sp, 8              | r7=r13+8
      adds r7, 24                | r7=r7+24
      mov sp, r7                 | r13=r7
      add sp, r3                 | r13=r13+r3
      sub sp, sp, r3             | r13=r13-r3
      bic r3, r3, 63             | r3=?
      movs r7, 173               | r7=173
      movw r3, 0x1234            | r3=4660
      movt r3, 1                 | r3=?
      cmp r8, 256                |
      bl .-0x1000                | call -4096
      b .+0x100                  | jump +256
      b .+0x800000               | jump +8388608
      bne .-8                    | maybe jump -8
      bne .-0x40000              | maybe jump -262144
      blx r3                     | computed_call
      bx r3                      | r15=r3 computed_jump
      bx ip                      | tail_call
      bx lr                      | r15=r14 return
      mov pc, lr                 | r15=r14 return
      svc 0                      | system_call
      udf 0                      | trap
      """;

  private static final String ONLY_ARM =
      """
      popeq {r4, pc}             | r15=[r13+4] r4=[r13] r13=r13+8 maybe return
      ldrls pc, [pc, r0, lsl 2]  | maybe computed_jump
      add pc, pc, r0, lsl 2      | computed_jump +4
      ldr pc, [ip, 8]!           | r12=r12+8 tail_call
      ldr pc, [lr, 8]!           | r14=[r13] r13=r13+4 tail_call
      .inst 0xfb000010           | call +75
      """;

  private static final String ONLY_THUMB =
      """
      cbz r0, .+100              | maybe jump +100
      itte eq; nopeq; nopeq; nopne | guards 3
      tbb [pc, r0]; .byte 3, 5   | computed_jump +10
      tbh [pc, r0, lsl 1]; .short 300 | computed_jump +604
      subw sp, sp, 4001          | r13=r13-4001
      mov r3, 0x00ab00ab         | r3=11206827
      bx pc                      | jump +3
      .inst.w 0xf000e810         | call +35
      """;

  @TempDir Path folder;

  @Test
  void aarch64() throws IOException {
    check("aarch64-linux-gnu-gcc -march=armv8.3-a+sve", "", A64, START);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void arm(boolean isThumb) throws IOException {
    check(
        "arm-linux-gnueabihf-gcc",
        ".syntax unified; " + (isThumb ? ".thumb" : ".arm"),
        ARM_AND_THUMB + (isThumb ? ONLY_THUMB : ONLY_ARM),
        START + (isThumb ? 1 : 0));
  }

  @Test
  void thumbIsToldFromArmByItsBytes() throws IOException {
    String code = ".rept 16; push {r4, lr}; adds r0, r1; ldr r1, [r0]; bl .; .endr\n";
    Decoder decoder =
        assemble("arm-linux-gnueabihf-gcc", ".syntax unified; .arm\n" + code + ".thumb\n" + code);
    assertThat(decoder.readings(START + 128)[0]).isEqualTo(START + 128);
    assertThat(decoder.readings(START + 336)[0]).isEqualTo(START + 337);
    assertThat(decoder.readings(START + 338)).containsExactly(START + 339);
  }

  private void check(String compiler, String mode, String table, long start) throws IOException {
    List<String[]> rows = table.lines().map(line -> line.split(" *\\| *", -1)).toList();
    StringBuilder source = new StringBuilder(mode);
    rows.forEach(row -> source.append("\n" + row[0] + "\n.balign " + SPACING));
    Decoder decoder = assemble(compiler, source + "\n");
    SoftAssertions softly = new SoftAssertions();
    for (int i = 0; i < rows.size(); i++) {
      long address = start + (long) SPACING * i;
      Instruction instruction = decoder.decode(address);
      softly
          .assertThat(describe(instruction, address))
          .as(rows.get(i)[0])
          .isEqualTo(rows.get(i)[1]);
      softly
          .assertThat(decoder.callBefore(instruction.next()) != null)
          .as("a return after " + rows.get(i)[0])
          .isEqualTo(rows.get(i)[1].matches("(computed_)?call.*"));
    }
    softly.assertAll();
  }

  private Decoder assemble(String compiler, String source) throws IOException {
    require(compiler.split(" ", 2)[0]);
    write(folder, "a.s", source);
    sh(folder, "%s -nostdlib -static -Wl,-Ttext=%x,-e,0 a.s".formatted(compiler, START));
    ElfFile file = ElfFile.open(folder.resolve("a.out"));
    return file.architecture().decoder(file.code());
  }

  private static String describe(Instruction instruction, long address) {
    StringJoiner text = new StringJoiner(" ");
    instruction.effects().forEach(effect -> text.add(describe(effect)));
    if (instruction.isConditional()) {
      text.add("maybe");
    }
    if (instruction.flow() != Flow.NEXT) {
      text.add(instruction.flow().name().toLowerCase(Locale.ROOT));
    }
    if (instruction.target() != 0) {
      text.add("%+d".formatted(instruction.target() - address));
    }
    return (instruction.guarded() > 0 ? text.add("guards " + instruction.guarded()) : text)
        .toString();
  }

  private static String describe(Effect effect) {
    String register = effect.register() == Architecture.NO_REGISTER ? "?" : "r" + effect.register();
    String base = "r" + effect.base();
    String sum = base + (effect.operand() == 0 ? "" : "%+d".formatted(effect.operand()));
    return switch (effect.kind()) {
      case ADD -> register + "=" + sum;
      case ADD_REGISTER -> register + "=" + base + "+r" + effect.operand();
      case SUBTRACT_REGISTER -> register + "=" + base + "-r" + effect.operand();
      case CONSTANT -> register + "=" + effect.operand();
      case LOAD -> register + "=[" + sum + "]";
      case STORE -> "[" + sum + "]=" + register;
      case CLOBBER -> register + "=?";
    };
  }
}
