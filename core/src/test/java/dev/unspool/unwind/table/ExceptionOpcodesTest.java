package dev.unspool.unwind.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.dwarf.frame.RegisterRule;
import dev.unspool.dwarf.frame.Row;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The opcodes of .ARM.exidx, of which compilers write only a few. */
class ExceptionOpcodesTest {
  @ParameterizedTest
  @CsvSource({
    "3f, 256",
    "0340, 12",
    "8ff0, 32",
    "aa, 16",
    "b10a, 8",
    "b28101, 1032",
    "b312, 28",
    "b9, 20",
    "c1, 16",
    "c612, 24",
    "c705, 8",
    "c812, 24",
    "c900, 8",
    "d7, 64",
    "00b000, 4"
  })
  void eachMovesTheStackPointer(String opcodes, int bytes) {
    assertThat(run(opcodes).cfa()).isEqualTo(RegisterRule.registerPlus(13, bytes));
  }

  @ParameterizedTest
  @ValueSource(strings = {"9d", "9f", "b100", "b111", "b6", "c700", "c711", "ca", "d8"})
  void spareOnesAreRefused(String opcodes) {
    assertThatThrownBy(() -> run(opcodes)).isInstanceOf(Malformed.class);
  }

  @Test
  void nothingMayFollowAPopOfTheStackPointer() {
    assertThat(run("8600b0").rule(13)).isEqualTo(RegisterRule.atCfa(-8));
    assertThatThrownBy(() -> run("82008400")).isInstanceOf(Malformed.class);
  }

  private static Row run(String opcodes) {
    return ExceptionOpcodes.run(new Cursor(ByteBuffer.wrap(HexFormat.of().parseHex(opcodes))));
  }
}
