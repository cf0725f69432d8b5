package dev.unspool.base;

import static dev.unspool.testing.Tools.requireRoot;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.input.SearchPaths;
import dev.unspool.view.annotate.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TrustTest {
  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mkfifo f",
        "mkdir f",
        "ln -s /dev/null f",
        "ln -s /sys/devices/system/cpu/online f"
      })
  void onlyAPlainFileIsOpened(String making) {
    sh(dir, making);
    Path file = dir.resolve("f");
    assumeTrue(Files.exists(file), "sysfs is not mounted");
    assertThatThrownBy(() -> MappedFile.open(file)).hasMessageContaining("Not a regular file");
  }

  @Test
  void aFileOfProcIsNotRead() throws IOException {
    assertThat(new Sources(TreePath.ROOT, List.of()).find("/proc/self/status").lines()).isEmpty();
    assertThat(MappedFile.open(Path.of("/proc/self/status")).size()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "mkdir -p home/cache, true",
    "mkdir home, true",
    "mkdir -p real/cache; ln -s real home, true",
    "mkdir -p home/cache; chmod 1777 home, true",
    "mkdir -m 1777 home, false",
    "mkdir -p home/cache; chmod 777 home, false",
    "mkdir -p home/cache; chown 1234 home, false",
    "mkdir -p home/cache; chown 1234 home/cache, false",
    "mkdir -p home/cache; chgrp 1234 home/cache; chmod g+w home/cache, false",
    "mkdir -p real/cache; ln -s real home; chown -h 1234 home, false",
    "mkdir -p other/real/cache; ln -s other/real home; chown 1234 other, false"
  })
  void rootUsesOnlyACacheThatNoOtherUserCanChange(String making, boolean isUsed) {
    requireRoot(dir);
    sh(dir, making);
    SearchPaths places = SearchPaths.local(null, List.of(), dir + "/home/cache", null, null, null);
    assertThat(places.symbolizer().finder().caches()).hasSize(isUsed ? 1 : 0);
  }

  @ParameterizedTest
  @CsvSource({
    "touch $1; chmod 1777 ., true",
    "touch $1; chown 1234 $1, true",
    "touch $1; chown 1234 $1; chmod 1777 ., false",
    "touch own; ln -s own $1; chown -h 1234 $1; chmod 1777 ., false"
  })
  void rootReadsNoMapThatAStrangerLeftInASharedFolder(String making, boolean isRead) {
    requireRoot(dir);
    String map = dir + "/perf-" + ProcessHandle.current().pid() + ".map";
    sh(dir, making, map);
    Binary code = new Binaries(BinaryFinder.local()).intern(Binary.Kind.JIT, map, null, 0, 1);
    assertThat(BinaryFinder.local().perfMapPlaces(code)).hasSize(isRead ? 1 : 0);
  }

  @Test
  void aProcessVouchesForItsOwnersFile() {
    requireRoot(dir);
    sh(dir, "chmod 1777 .; touch map; chown 1234 map");
    assertThat(Trust.allowsLeftover(dir.resolve("map"), 1234)).isTrue();
    assertThat(Trust.allowsLeftover(dir.resolve("map"), 1235)).isFalse();
  }
}
