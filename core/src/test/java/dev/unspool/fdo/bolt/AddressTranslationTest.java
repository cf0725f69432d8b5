package dev.unspool.fdo.bolt;

import static dev.unspool.fdo.source.MadeInstances.bytes;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unspool.base.Malformed;
import dev.unspool.fdo.bolt.AddressTranslation.Fragment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Both notes tell of a function at 0x100, whose block at 0x20 has moved to a cold part at 0x200.
 */
class AddressTranslationTest {
  private static final String FIXED =
      """
      02000000
      0001000000000000 03000000  00000000 00000000  06000000 06000080  08000000 30000000
      0002000000000000 01000000  00000000 20000000
      01000000 0002000000000000 0001000000000000
      """;
  private static final String DELTAS =
      """
      01  8002 1111111111111111 03 01   # one function: address, hash, blocks, other entry points
      03 02 02                          # three entries, two unmoved, of which the second branches
      00 2222222222222222 00
      06
      02 d300 3333333333333333 02
      08                                # the other entry point
      01  f801 00 20                    # one cold part: address, function, skew
      01 01 00  00 4444444444444444 01
      """;

  private static AddressTranslation read(String listing) {
    byte[] content = bytes(listing);
    ByteBuffer note = ByteBuffer.allocate(20 + content.length).order(ByteOrder.LITTLE_ENDIAN);
    note.putInt(5).putInt(content.length).putInt(1).put(bytes("424f4c54 00000000")).put(content);
    return AddressTranslation.of(note.flip());
  }

  @Test
  void bothLayoutsLeadBackToTheOriginal() {
    for (String listing : List.of(FIXED, DELTAS)) {
      AddressTranslation translation = read(listing);
      Fragment hot = requireNonNull(translation.at(0x100));
      assertThat(List.of(hot.source(6), hot.source(11), hot.target(8), hot.target(11)))
          .containsExactly(6L, 0x30L, 0x30L, 0x33L);
      assertThat(List.of(hot.startsBlock(6), hot.startsBlock(8))).containsExactly(false, true);
      Fragment cold = requireNonNull(translation.at(0x200));
      assertThat(List.of(cold.function, cold.target(0))).containsExactly(0x100L, 0x20L);
      assertThat(translation.at(0x300)).isNull();
    }
  }

  @Test
  void anotherLayoutIsRefused() {
    for (String listing : List.of(FIXED + "00", DELTAS + "00", "01 8002 03", "ffffffff")) {
      assertThatThrownBy(() -> read(listing)).isInstanceOf(Malformed.class);
    }
  }
}
