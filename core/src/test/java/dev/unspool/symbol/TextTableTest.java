package dev.unspool.symbol;

import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.base.TreePath;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextTableTest {
  @Test
  void aListOfAGibibyteIsNotRead(@TempDir Path dir) {
    sh(dir, "echo '1000 10 f' | tee small >huge && truncate -s 1G huge");
    assertThat(TextTable.read(TreePath.local(dir + "/small")).hasLine()).isTrue();
    assertThat(TextTable.read(TreePath.local(dir + "/huge")).hasLine()).isFalse();
    assertThat(TextTable.readPlain(TreePath.local(dir + "/small")).hasLine()).isTrue();
    assertThat(TextTable.readPlain(TreePath.local(dir + "/huge")).hasLine()).isFalse();
  }
}
