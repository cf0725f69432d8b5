package dev.unspool.symbol;

import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.base.DiskCache;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.stack.SourceFrame;
import dev.unspool.testing.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CachedSectionsTest {
  private static final String LIST = "stat -c '%n %i' cache/*";

  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(strings = {"zlib", "zlib-gnu", "zstd"})
  void aCopyServesUntilTheFileChangesThoughItsBuildIdStays(String method) {
    Tools.require("gcc", "objcopy");
    build("first", method);
    List<SourceFrame> uncached = source(DiskCache.NONE);
    assertThat(uncached).extracting(SourceFrame::function).containsExactly("first", "main");
    DiskCache cache = new DiskCache(dir + "/cache", 1 << 20);
    assertThat(source(cache)).isEqualTo(uncached);
    String files = sh(dir, LIST);
    assertThat(files).containsPattern("abcd-\\w+\\.debug_str ");
    assertThat(source(cache)).isEqualTo(uncached);
    assertThat(sh(dir, LIST)).as("no file is written again").isEqualTo(files);

    sh(dir, "sed -i s/first/wrong/ cache/*");
    assertThat(source(cache)).isEqualTo(uncached);
    build("other", method);
    assertThat(source(cache).getFirst().function()).isEqualTo("other");
  }

  private void build(String function, String method) {
    StringBuilder code = new StringBuilder("volatile enum {");
    new Random(1).longs(3000).forEach(number -> code.append("e%x,".formatted(number)));
    code.append("} sink;\nstatic inline void F(void) { sink = 1; }\nvoid main(void) { F(); }\n");
    Tools.write(dir, "a.c", code.toString());
    sh(
        dir,
        "gcc -g -O2 -DF=$1 a.c -Wl,--build-id=0xabcd && objcopy --compress-debug-sections=$2 a.out",
        function,
        method);
  }

  private List<SourceFrame> source(DiskCache cache) {
    Path file = dir.resolve("a.out");
    return new Program(file, BinaryFinder.local().with(cache))
        .source(Program.address(file, "main"));
  }
}
