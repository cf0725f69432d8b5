package dev.unspool.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import org.junit.jupiter.api.Test;

class MountsTest {
  private String kept;

  @Test
  void keepsATreeOnlyWhileItsPathIsKept() throws Exception {
    kept = mount(MappedFile.of(ByteBuffer.allocate(7)));
    WeakReference<MappedFile> dropped = mountAndForget();
    for (int tries = 0; dropped.get() != null; tries++) {
      assertThat(tries).as("collections").isLessThan(50);
      System.gc();
      Thread.sleep(10);
      assertThat(Mounts.open(kept + "/a/../file").size()).isEqualTo(7);
    }
    assertThatThrownBy(() -> Mounts.open(kept + "/other")).isInstanceOf(NoSuchFileException.class);
  }

  private static WeakReference<MappedFile> mountAndForget() {
    MappedFile file = MappedFile.of(ByteBuffer.allocate(1));
    assertThat(Mounts.covers(mount(file))).isTrue();
    return new WeakReference<>(file);
  }

  private static String mount(MappedFile file) {
    return Mounts.add(name -> name.equals("file") ? file : null);
  }
}
