package dev.unspool.unwind;

import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unspool.base.Malformed;
import dev.unspool.dwarf.frame.CfiTable;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Segment;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** DWARF call frame information, as the assembler and the linker write it. */
class CallFrameTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          nop                                                          | cfa=r7+8 return=[cfa-8]
          .cfi_def_cfa 6,16; .cfi_offset 6,-16                         | cfa=r6+16 return=[cfa-8] r6=[cfa-16]
          .cfi_offset 3,8; .cfi_val_offset 12,-8; .cfi_register 13,1   | cfa=r7+8 return=[cfa-8] r3=[cfa+8] r12=cfa-8 r13=r1
          .cfi_offset 16,-24; .fill 70000,1,0x90; .cfi_restore 16      | cfa=r7+8 return=[cfa-8]
          .cfi_remember_state; .cfi_def_cfa_offset 64; nop; .cfi_restore_state | cfa=r7+8 return=[cfa-8]
          .cfi_offset 3,-16; nop; .cfi_same_value 3; .cfi_undefined 6  | cfa=r7+8 return=[cfa-8] r6=lost
          .cfi_escape 0x13,0x7c, 0x2e,16, 0x2f,3,2; .cfi_offset 70,-8  | cfa=r7+32 return=[cfa-8] r3=[cfa+16]
          .cfi_escape 0x0f,2,0x77,8; nop; .cfi_def_cfa_register 6      | cfa=r6+8 return=[cfa-8]
          .cfi_escape 0x0f,2,0x77,8; .cfi_def_cfa_offset 24            | cfa=expression return=[cfa-8]
          .cfi_escape 0x0f,2,0x77,8, 0x13,0x7d; .cfi_def_cfa_register 6 | cfa=r6+24 return=[cfa-8]
          .cfi_signal_frame                                            | cfa=r7+8 interrupted=[cfa-8]
          .cfi_undefined 16                                            | outermost
          """)
  void directivesGiveTheirRows(String directives, String row) {
    Built program = program(directives);
    assertThat(UnwindTrace.describe(CfiTable.ehFrame(program.file).rowAt(program.address("here"))))
        .isEqualTo(row);
  }

  /** Its rows are found from checkpoints, in any order, and up to a damaged instruction. */
  @Test
  void aLongFunctionHasTheRowOfEachInstruction() {
    Random random = new Random(20);
    StringBuilder directives = new StringBuilder();
    List<String> rows = new ArrayList<>();
    ArrayDeque<int[]> remembered = new ArrayDeque<>();
    int[] state = {8, 0}; // the CFA's offset, and the slot of r3
    for (int i = 0; i < 3000; i++) {
      int offset = 8 * random.nextInt(2, 99);
      int choice = random.nextInt(5);
      if (choice == 0 && remembered.size() < 9) {
        remembered.push(state);
        directives.append(".cfi_remember_state");
      } else if (choice == 1 && !remembered.isEmpty()) {
        state = remembered.pop();
        directives.append(".cfi_restore_state");
      } else if (choice == 2) {
        state = new int[] {state[0], state[1] == 0 ? offset : 0};
        directives.append(state[1] == 0 ? ".cfi_restore 3" : ".cfi_offset 3,-" + offset);
      } else {
        state = new int[] {offset, state[1]};
        directives.append(".cfi_def_cfa_offset ").append(offset);
      }
      directives.append("; nop; ");
      String saved = state[1] == 0 ? "" : " r3=[cfa-" + state[1] + "]";
      rows.add("cfa=r7+" + state[0] + " return=[cfa-8]" + saved);
    }
    Built program = program(directives + ".cfi_escape 0x3f");
    CfiTable table = CfiTable.ehFrame(program.file);
    long here = program.address("here");
    for (int tries = 0; tries < 9000; tries++) {
      int i = random.nextInt(rows.size());
      assertThat(UnwindTrace.describe(table.rowAt(here - rows.size() + i))).isEqualTo(rows.get(i));
    }
    assertThatThrownBy(() -> table.rowAt(here)).isInstanceOf(Malformed.class);
  }

  /** Each sound expression puts the CFA 16 bytes above the stack pointer, where the word is 5. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0x77,16                                          | here _start root
          0x77,0, 0x12, 0x06, 0x22, 0x23,11                | here _start root
          0x92,7,0, 0x32, 0x33, 0x24, 0x22                 | here _start root
          0x09,0xe0, 0x31, 0x26, 0x77,0, 0x16, 0x1c        | here _start root
          0x77,0, 0x31, 0x32, 0x2d, 0x28,1,0, 0x13, 0x23,16 | here _start root
          0x34, 0x34, 0x77,0, 0x17, 0x1e, 0x22             | here _start root
          0x77,0, 0x94,1, 0x0a,85,0, 0x14, 0x1b, 0x77,0x7f, 0x22 | here _start root
          0x77,0x80,1                                      | here dump-exhausted
          0x2f,0xfd,0xff                                   | here bad-table
          0x31, 0x30, 0x1b                                 | here bad-table
          0x13, 0x13, 0x13                                 | here bad-table
          0x30, 0x12, 0x2f,0xfc,0xff                       | here bad-table
          0xee                                             | here bad-table
          """)
  void expressionsAreEvaluated(String bytes, String stack) {
    Built program = program(".cfi_escape 0x0f," + bytes.split(",", -1).length + "," + bytes);
    long caller = program.address("_start") + 5;
    assertThat(program.unwind(program.snapshot(program.address("here"), Map.of(), 5, caller)))
        .isEqualTo(stack);
  }

  @ParameterizedTest
  @ValueSource(strings = {"no sections", "neither", "version", "unsorted", "misdirected", "count"})
  void theTableIsFoundWithoutASoundHeader(String damage) throws IOException {
    Built program = Built.from(folder, "gcc -O2", "shapes.c");
    ByteBuffer bytes =
        ByteBuffer.wrap(Files.readAllBytes(program.path)).order(ByteOrder.LITTLE_ENDIAN);
    Segment segment = program.file.segment(Segment.EH_FRAME_HEADER);
    int header = (int) segment.offset();
    int last = header + (int) segment.size() - 8;
    switch (damage) {
      case "no sections" -> bytes.putLong(0x28, 0);
      case "neither" -> bytes.putLong(0x28, 0).put(header, (byte) 9);
      case "version" -> bytes.put(header, (byte) 9);
      case "count" -> bytes.putInt(header + 8, 1 << 30);
      case "misdirected" -> bytes.putInt(last - 4, 1);
      default -> {
        long first = bytes.getLong(header + 12);
        bytes.putLong(header + 12, bytes.getLong(last)).putLong(last, first);
      }
    }
    CfiTable sound = CfiTable.ehFrame(program.file);
    CfiTable damaged =
        CfiTable.ehFrame(ElfFile.open(Files.write(folder.resolve("damaged"), bytes.array())));
    List<Long> addresses = program.instructions("leaf|floating|large|choose|endless|handler|main");
    assertThat(addresses.stream().map(damaged::rowAt).map(UnwindTrace::describe))
        .containsExactlyElementsOf(
            addresses.stream().map(sound::rowAt).map(UnwindTrace::describe).toList());
  }

  @Test
  void onlySoManyRowsAreRemembered() {
    Built program = program(".rept 257; .cfi_remember_state; .endr");
    assertThat(program.unwind(program.snapshot(program.address("here"), Map.of(), 0x7f1234567890L)))
        .isEqualTo("here bad-table");
  }

  @Test
  void aWalkThatStaysInPlaceEnds() {
    Built program = program(".cfi_def_cfa_offset 0; .cfi_same_value 16; call *%rax");
    assertThat(program.unwind(program.snapshot(program.address("here"), Map.of(), 0)))
        .isEqualTo("here " + "f ".repeat(64) + "bad-table");
  }

  @Test
  void aDebugFileGivesItsCompressedTable() {
    Built whole = program(".cfi_def_cfa_offset 16", ".cfi_sections .debug_frame");
    sh(
        folder,
        """
        objcopy --only-keep-debug --compress-debug-sections program program.debug &&
        objcopy -g --add-gnu-debuglink=program.debug program split
        """);
    Built split = new Built(folder.resolve("split"));
    long caller = whole.address("_start") + 5;
    assertThat(split.file.section(".debug_frame")).isNull();
    assertThat(split.unwind(split.snapshot(whole.address("here"), Map.of(), 0, caller)))
        .isEqualTo("here _start root");
  }

  private Built program(String directives) {
    return program(directives, "");
  }

  private Built program(String directives, String preamble) {
    return Built.assembled(
        folder,
        "gcc",
        """
        %s
        .globl _start
        _start: call f; hlt
        f: .cfi_startproc; nop; %s
        here: ud2; .cfi_def_cfa 7,4000; nop; .cfi_endproc
        """
            .formatted(preamble, directives));
  }
}
