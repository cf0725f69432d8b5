package dev.unspool.unwind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.Decoder;
import dev.unspool.isa.Instruction;
import dev.unspool.unwind.flow.Exit;
import dev.unspool.unwind.table.TableKind;
import dev.unspool.unwind.table.UnwindTable;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every other method is held to the compiler's own call frame information. */
class MethodsAgreeTest {
  private static final String FUNCTIONS = "leaf|floating|wrapped|dynamic|large|choose|handler";
  private static final String ONLY_DEBUG_FRAME =
      " -g -fno-asynchronous-unwind-tables -fno-unwind-tables";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gcc -O2",
        "gcc -O0",
        "clang -O2",
        "i686-linux-gnu-gcc -O2",
        "aarch64-linux-gnu-gcc -O2 -mbranch-protection=standard",
        "aarch64-linux-gnu-gcc -O0",
        "arm-linux-gnueabihf-gcc -O2 -mthumb",
        "arm-linux-gnueabihf-gcc -O2 -marm"
      })
  void theInstructionsImplyTheSameFrames(String compiler) {
    Built program = Built.from(folder, compiler + ONLY_DEBUG_FRAME, "shapes.c");
    UnwindTable truth = open(program, TableKind.DEBUG_FRAME);
    ImageCode code = program.code();
    long mode = compiler.contains("-mthumb") ? 1 : 0;
    // GCC's own table is late where Arm code pops a large frame in two steps.
    boolean isArm = compiler.startsWith("arm");
    List<Long> instructions =
        program.instructions(isArm ? FUNCTIONS.replace("large|", "") : FUNCTIONS);
    int compared = 0;
    for (long address : instructions) {
      Row expected = truth.rowAt(address);
      List<Exit> exits = code.analyser.exits(address, false);
      compared +=
          !exits.isEmpty() && compare(expected, exits.getFirst().row(), program, address) ? 1 : 0;
      Row fromEntry =
          code.analyser.rowWithin(program.address(program.name(address)) + mode, address, false);
      compared += fromEntry != null && compare(expected, fromEntry, program, address) ? 1 : 0;
    }
    assertThat(compared).isGreaterThan(instructions.size());
  }

  @ParameterizedTest
  @ValueSource(strings = {"gcc", "aarch64-linux-gnu-gcc"})
  void sframeHasTheSameFrames(String compiler) {
    Built program = Built.from(folder, compiler + " -O2 -Wa,--gsframe", "shapes.c");
    UnwindTable truth = open(program, TableKind.EH_FRAME);
    UnwindTable sframe = open(program, TableKind.SFRAME);
    assertThat(program.instructions("leaf|floating|dynamic|large"))
        .isNotEmpty()
        .allSatisfy(
            address -> {
              Row expected = truth.rowAt(address);
              assertThat(sframe.rowAt(address).cfa()).isEqualTo(expected.cfa());
              assertThat(sframe.rowAt(address).returnAddress()).isEqualTo(expected.returnAddress());
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {"-O2 -mthumb", "-O0 -mthumb", "-O2 -marm", "-O2 -marm -fexceptions"})
  void theExceptionIndexHasTheSameFramesAtCalls(String flags) {
    Built program =
        Built.from(folder, "arm-linux-gnueabihf-gcc -g -funwind-tables " + flags, "shapes.c");
    UnwindTable truth = open(program, TableKind.DEBUG_FRAME);
    UnwindTable index = open(program, TableKind.EXCEPTION_INDEX);
    Decoder decoder = program.code().analyser.decoder();
    int calls = 0;
    for (long address : program.instructions(FUNCTIONS)) {
      Instruction instruction = decoder.decode(address + (flags.contains("thumb") ? 1 : 0));
      if (instruction.isCall()) {
        assertThat(decoder.callBefore(instruction.next()).target()).isEqualTo(instruction.target());
        // The stubs that lead to the C library follow _init, and have no symbols.
        assertThat(program.name(instruction.target())).matches(FUNCTIONS + "|aligned|_init");
        assertThat(index.rowAt(address).cfa()).isEqualTo(truth.rowAt(address).cfa());
        assertThat(index.rowAt(address).returnAddress())
            .isEqualTo(truth.rowAt(address).returnAddress());
        calls++;
      }
    }
    assertThat(calls).isGreaterThan(6);
  }

  /** Rows that count from different registers cannot be compared. */
  private static boolean compare(Row expected, Row found, Built program, long address) {
    if (!found.cfa().countsFrom(expected.cfa().register())) {
      return false;
    }
    String place = "%s at %x".formatted(program.name(address), address);
    assertThat(found.cfa()).as(place).isEqualTo(expected.cfa());
    if (found.returnAddress().isAtCfa() && expected.returnAddress().isAtCfa()) {
      assertThat(found.returnAddress()).as(place).isEqualTo(expected.returnAddress());
    }
    return true;
  }

  private static UnwindTable open(Built program, TableKind method) {
    return method.open(program.binary.image(), program.architecture);
  }
}
