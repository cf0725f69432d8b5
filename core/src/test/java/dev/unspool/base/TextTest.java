package dev.unspool.base;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.testing.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextTest {
  @Test
  void anyBytesSurviveTheRoundTrip() {
    Random random = new Random(1);
    byte[] alphabet = Text.encode("a/é火😀\ufffd");
    for (int round = 0; round < 5000; round++) {
      byte[] bytes = new byte[random.nextInt(12)];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] =
            random.nextInt(4) == 0
                ? (byte) random.nextInt()
                : alphabet[random.nextInt(alphabet.length)];
      }
      assertThat(Text.encode(Text.decode(bytes))).isEqualTo(bytes);
    }
  }

  @Test
  void opensAPathThatIsNotText(@TempDir Path folder) throws Exception {
    Tools.sh(folder, "echo found > $'\\xff \\xc3\\xa9%41'");
    String name = folder + "/\udcff é%41";
    assertThat(Files.readString(Text.path(name))).isEqualTo("found\n");
    assertThat(Text.name(Text.path(name))).isEqualTo(name);
  }

  @Test
  void spellsOutControlCodesAndStrayBytes() {
    assertThat(Text.printable("é\033[2J\u009b\udcff")).isEqualTo("é\\x1b[2J\\x9b\\xff");
  }
}
