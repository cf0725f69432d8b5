package dev.unspool.elf;

import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unspool.base.Malformed;
import dev.unspool.base.MappedFile;
import dev.unspool.base.TreePath;
import dev.unspool.testing.Tools;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What docs/limits.md says of compressed sections and modules. */
class PackedLimitsTest {
  @TempDir Path dir;

  @Test
  void aSectionMayClaimOnlySoMuch() {
    assertThat(section(10, 11_000).output().size()).isEqualTo(11_000);
    assertThatThrownBy(() -> section(10, 11_001)).isInstanceOf(Malformed.class);
    assertThat(section(2 << 20, 1L << 31).output().size()).isEqualTo(1L << 31);
    assertThatThrownBy(() -> section(60 << 20, (64L << 30) + 1))
        .hasMessageContaining("claims to hold");
  }

  @Test
  void aHugeModuleIsNotUnpacked() {
    sh(dir, "truncate -s 513M m.ko.gz");
    assertThatThrownBy(() -> PackedElf.module(TreePath.local(dir + "/m.ko.gz")))
        .hasMessageContaining("limit of 512 MiB");
  }

  @Test
  void aModuleMayNotAskXzForTooMuchMemory() {
    Tools.require("xz");
    sh(dir, "echo | xz -T1 --lzma2=dict=128MiB,mf=hc3 >m.ko.xz");
    assertThatThrownBy(() -> PackedElf.module(TreePath.local(dir + "/m.ko.xz")))
        .hasMessageContaining("limit was 131072");
  }

  private static Inflation section(int packed, long plain) {
    ByteBuffer stored = ByteBuffer.allocate(24 + packed).putInt(0, 1).putLong(8, plain);
    return Inflation.ofSection(MappedFile.of(stored), 8, ByteOrder.BIG_ENDIAN);
  }
}
