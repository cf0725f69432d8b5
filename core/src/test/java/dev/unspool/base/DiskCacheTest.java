package dev.unspool.base;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unspool.testing.Tools;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskCacheTest {
  /** The checksum is the one that every description of CRC-32 gives for these digits. */
  private static final byte[] VERSION_1 =
      "unspool cache 1\n6\nsource123456789\313\364\071\046".getBytes(ISO_8859_1);

  @TempDir Path dir;
  private Path folder;
  private DiskCache cache;

  @BeforeEach
  void makeCache() {
    folder = dir.resolve("a/b");
    cache = new DiskCache(folder.toString(), 1000);
  }

  @Test
  void aFileIsPrivateAndServesItsSourceAlone() throws IOException {
    put("x", "123456789");
    assertThat(folder.resolve("x")).hasBinaryContent(VERSION_1);
    assertThat(Tools.sh(dir, "stat -c %a a a/b a/b/*")).isEqualTo("700\n700\n600\n");
    assertThat(get("x")).isEqualTo("123456789");
    assertThat(get("y")).isNull();
    assertThat(cache.get("x", "sourc", FileTree.LOCAL)).isNull();
    assertThat(cache.get("x", "source1", FileTree.LOCAL)).isNull();
  }

  @Test
  void aCutOrDamagedFileIsAMissUntilItIsReplaced() throws IOException {
    Files.createDirectories(folder);
    for (int at = 0; at < VERSION_1.length; at++) {
      Files.write(folder.resolve("x"), Arrays.copyOf(VERSION_1, at));
      assertThat(get("x")).as("cut at %d", at).isNull();
      byte[] damaged = VERSION_1.clone();
      damaged[at] ^= 1;
      Files.write(folder.resolve("x"), damaged);
      assertThat(get("x")).as("damaged at %d", at).isNull();
    }
    put("x", "new");
    assertThat(get("x")).isEqualTo("new");
  }

  @Test
  void whatWasUsedLongestAgoMakesRoom() throws IOException {
    for (String name : new String[] {"a", "b", "c"}) {
      put(name, name.repeat(300));
      Files.setLastModifiedTime(folder.resolve(name), FileTime.fromMillis(1000L * name.charAt(0)));
    }
    assertThat(get("a")).isNotNull();
    put("d", "d".repeat(300));
    put("e", "e".repeat(501));
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("a", "c", "d");
  }

  @Test
  void readersSeeOneWritersContentOrNone() {
    IntStream.range(0, 200)
        .parallel()
        .forEach(
            i -> {
              put("x", String.valueOf(i % 10).repeat(100 + i));
              assertThat(String.valueOf(get("x"))).matches("null|(.)\\1{99,}");
            });
    assertThat(folder.toFile().list()).hasSizeLessThan(2);
  }

  @Test
  void aFolderThatOthersCanChangeIsNeitherReadNorWritten() throws IOException {
    put("x", "kept");
    for (Path shared : new Path[] {folder, folder.getParent()}) {
      Files.setPosixFilePermissions(shared, PosixFilePermissions.fromString("rwxrwxrwx"));
      assertUnused();
      Files.setPosixFilePermissions(shared, PosixFilePermissions.fromString("rwx------"));
    }
  }

  @Test
  void rootLeavesTheCacheOfAnotherUserAlone() {
    Tools.requireRoot(dir);
    put("x", "kept");
    Tools.sh(dir, "chown 12345 a");
    assertUnused();
  }

  @Test
  void aFolderThatCannotBeMadeIsAMiss() {
    Tools.write(dir, "a", "a file");
    put("x", "lost");
    assertThat(get("x")).isNull();
  }

  @Test
  void theEnvironmentPlacesItAndTurnsItOff() {
    String home = dir.toString();
    assertThat(DiskCache.of(Map.<String, String>of()::get).hasRoomFor(1)).isFalse();
    assertThat(DiskCache.of(Map.of("HOME", home, "UNSPOOL_CACHE_SIZE", "0")::get).hasRoomFor(0))
        .isFalse();
    assertThat(dir).isEmptyDirectory();
    DiskCache small = DiskCache.of(Map.of("HOME", home, "UNSPOOL_CACHE_SIZE", "2")::get);
    assertThat(small.hasRoomFor(1 << 20)).isTrue();
    assertThat(small.hasRoomFor(2 << 20)).isFalse();
    assertThat(dir.resolve(".cache/unspool/names")).isDirectory();
    assertThatThrownBy(() -> DiskCache.of(Map.of("UNSPOOL_CACHE_SIZE", "1G")::get))
        .isInstanceOf(Failure.class);
  }

  private void assertUnused() {
    makeCache();
    assertThat(get("x")).isNull();
    put("y", "new");
    assertThat(folder.toFile().list()).containsExactly("x");
  }

  private void put(String name, String content) {
    cache.put(name, "source", MappedFile.of(ByteBuffer.wrap(Text.encode(content))));
  }

  private String get(String name) {
    MappedFile file = cache.get(name, "source", FileTree.LOCAL);
    try {
      return file == null ? null : Text.decode(file.stream().readAllBytes());
    } catch (IOException impossible) {
      throw new AssertionError(impossible);
    }
  }
}
