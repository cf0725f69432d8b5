package dev.unspool.symbol;

import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.base.Text;
import dev.unspool.base.TreePath;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextTableTest {
  @Test
  void aListOfAGibibyteIsNotRead(@TempDir Path dir) {
    sh(dir, "echo '1000 10 f' | tee small >huge && truncate -s 1G huge");
    assertThat(TextTable.read(TreePath.local(dir + "/small")).hasLine()).isTrue();
    assertThat(TextTable.read(TreePath.local(dir + "/huge")).hasLine()).isFalse();
    assertThat(TextTable.readPlain(TreePath.local(dir + "/small")).hasLine()).isTrue();
    assertThat(TextTable.readPlain(TreePath.local(dir + "/huge")).hasLine()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r", " \t\n", "\n \n  "})
  void linesMayEndInAnyWay(String end) {
    PerfMap map = new PerfMap(bytes("\ufeff1000 10 a b" + end + "2000\t10\tc[0]" + end));
    assertThat(List.of(map.at(0x1000).name(), map.at(0x2000).name()))
        .containsExactly("a b", "c[0]");

    String list = String.join(end, "1000 T core", "2000 t one\t[a]", "3000 t two    [b]", "");
    Kallsyms kernel = new Kallsyms(TextTable.of(bytes(list)));
    assertThat(kernel.at(Kallsyms.CORE, 0x1000).name()).isEqualTo("core");
    assertThat(kernel.at("[a]", 0x2000).name()).isEqualTo("one");
    assertThat(kernel.at("[b]", 0x3000).name()).isEqualTo("two");
  }

  private static ByteBuffer bytes(String text) {
    return ByteBuffer.wrap(Text.encode(text));
  }
}
