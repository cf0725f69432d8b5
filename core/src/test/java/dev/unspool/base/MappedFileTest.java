package dev.unspool.base;

import static dev.unspool.testing.Tools.sh;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MappedFileTest {
  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(longs = {100, Integer.MAX_VALUE - 8, Integer.MAX_VALUE - 7, 5L << 30})
  void aFileOfAnySizeIsReadToItsEnd(long size) throws IOException {
    MappedFile part = endingInText(size).part(size - 50, 50).part(40, 10);
    assertThat(new Cursor(part.window(7, 3, BIG_ENDIAN)).padded(3)).isEqualTo("end");
    assertThatThrownBy(() -> part.window(7, 4, BIG_ENDIAN)).isInstanceOf(Malformed.class);
  }

  @Test
  void aWindowHasALimit() throws IOException {
    MappedFile file = endingInText(3L << 30);
    assertThatThrownBy(() -> file.window(0, 2L << 30, BIG_ENDIAN))
        .hasMessageContaining("limit of 2 GiB");
  }

  private MappedFile endingInText(long size) throws IOException {
    sh(dir, "truncate -s $1 sparse && printf end >>sparse", size - 3);
    return MappedFile.open(dir.resolve("sparse"));
  }
}
