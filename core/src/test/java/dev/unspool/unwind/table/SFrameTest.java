package dev.unspool.unwind.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unspool.base.Malformed;
import dev.unspool.dwarf.frame.RegisterRule;
import dev.unspool.isa.x86.X86_64;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

/** The later versions, which not every assembler writes. Each has one function, at 0x1100. */
class SFrameTest {
  private static final long SECTION = 0x1000;

  @Test
  void version2RepeatsTheRowsOfAPlt() {
    // The start counts from its own field. Rows: sp+8 at 0; sp+16 at 11.
    SFrame table = table(2, 5, "e4000000 40000000 00000000 02000000 10 10 0000", "000308 0b0310");
    assertThat(table.rowAt(0x1120).cfa()).isEqualTo(RegisterRule.registerPlus(7, 8));
    assertThat(table.rowAt(0x112b).cfa()).isEqualTo(RegisterRule.registerPlus(7, 16));
    assertThat(table.rowAt(0x112b).returnAddress()).isEqualTo(RegisterRule.atCfa(-8));
    assertThat(table.rowAt(0x1140)).isNull();
  }

  @Test
  void version3HasFlexibleAndOutermostRows() {
    // Rows: cfa=[bp-8], no rule for the return address, bp=[bp]; outermost at 4.
    SFrame table =
        table(3, 1, "0001000000000000 10000000 00000000", "0200 00 01 00 000a33f8003300 0400");
    assertThat(table.rowAt(0x1100).cfa()).isEqualTo(RegisterRule.atRegister(6, -8));
    assertThat(table.rowAt(0x1100).returnAddress()).isEqualTo(RegisterRule.atCfa(-8));
    assertThat(table.rowAt(0x1100).rule(6)).isEqualTo(RegisterRule.atRegister(6, 0));
    assertThat(table.rowAt(0x1104).isOutermost()).isTrue();
  }

  @Test
  void aLaterVersionIsRefused() {
    assertThatThrownBy(() -> table(4, 1, "00", "00")).isInstanceOf(Malformed.class);
  }

  @Test
  void aFunctionOfALaterTypeIsRefused() {
    SFrame table = table(3, 1, "0001000000000000 10000000 00000000", "0100 00 02 00 000308");
    assertThatThrownBy(() -> table.rowAt(0x1100)).isInstanceOf(Malformed.class);
  }

  private static SFrame table(int version, int flags, String function, String rows) {
    byte[] entry = HexFormat.of().parseHex(function.replace(" ", ""));
    ByteBuffer bytes = ByteBuffer.allocate(100).order(ByteOrder.LITTLE_ENDIAN);
    bytes.putShort((short) 0xdee2).put(new byte[] {(byte) version, (byte) flags, 3, 0, -8, 0});
    bytes.putInt(1).putLong(0).putInt(0).putInt(entry.length);
    bytes.put(entry).put(HexFormat.of().parseHex(rows.replace(" ", "")));
    return new SFrame(bytes.flip(), SECTION, X86_64.INSTANCE);
  }
}
