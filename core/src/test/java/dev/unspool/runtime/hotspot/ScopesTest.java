package dev.unspool.runtime.hotspot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unspool.base.Extent;
import dev.unspool.base.Malformed;
import dev.unspool.stack.LanguageFrames;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScopesTest {
  private final LanguageFrames frames = new LanguageFrames();

  private static ByteBuffer bytes(String hex) {
    return ByteBuffer.wrap(HexFormat.of().parseHex(hex.replace(" ", "")));
  }

  /** The method at address N is called mN, and has line 10N + 1 from bytecode 5 on. */
  private JavaMethod method(long address) {
    int line = 10 * (int) address;
    return new JavaMethod(
        frames, "m" + address, "M.java", new Extent(0, 9), new int[] {5, line + 1, 0, line});
  }

  private static Scopes scopes(String stream, int... starts) {
    ByteBuffer metadata = ByteBuffer.allocate(24).putLong(1).putLong(2).putLong(3);
    int[] offsets = IntStream.rangeClosed(1, starts.length).map(i -> 100 * i).toArray();
    return new Scopes(
        1, new Scopes.Handlers(0, 0, 0, 0, 0), offsets, starts, bytes(stream), metadata, 17);
  }

  private List<String> named(int frame) {
    return frames.source(frame).stream().map(at -> at.function() + ":" + at.line()).toList();
  }

  // At 1: m1 at bytecode 5. At 4 and 7: m2 at 0 and at 5, inlined there. At 10: m3, likewise.
  private final Scopes inlining = scopes("ff 000106 010201 010206 010301", 4, 7, 10);

  @Test
  void anInstructionBelongsToTheNextDescription() {
    assertThat(named(inlining.frameAt(100, this::method))).containsExactly("m2:20", "m1:11");
    assertThat(named(inlining.frameAt(101, this::method))).containsExactly("m2:21", "m1:11");
    assertThat(named(inlining.frameAt(301, this::method))).containsExactly("m1:0");
  }

  @Test
  void betweenSafepointsOnlyWhatBothHaveIsShown() {
    assertThat(named(inlining.frameAround(150, this::method))).containsExactly("m2:0", "m1:11");
    assertThat(named(inlining.frameAround(250, this::method))).containsExactly("m1:0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ff 010101", "ff 000901", "ff 000001", "ff 7f0101", "ff 00"})
  void damageIsMalformed(String stream) {
    assertThatThrownBy(() -> scopes(stream, 1).frameAt(0, this::method))
        .isInstanceOf(Malformed.class);
  }

  @ParameterizedTest
  @CsvSource({"17, bf, 191", "17, c001, 256", "20, 01, 0", "25, c102, 256"})
  void numbersHaveNoZeroByteFromRelease20(int release, String hex, int value) {
    assertThat(new CompressedStream(bytes(hex), 0, release).unsigned()).isEqualTo(value);
  }

  @Test
  void aLineTableHasShortAndLongEntries() {
    assertThat(JavaMethod.readLines(new CompressedStream(bytes("ff 00 28 29 ff 04 05 00"), 0, 17)))
        .containsExactly(0, 20, 5, 21, 7, 18);
  }

  @Test
  void aHiddenClassIsNamedAlikeInEveryRun() {
    assertThat(JavaMethods.className("a/B$$Lambda+0x00007f3a")).isEqualTo("a.B$$Lambda");
  }
}
