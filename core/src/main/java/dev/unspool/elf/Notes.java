package dev.unspool.elf;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** ELF notes, as files hold them and as {@code /sys/kernel/notes} does. */
public final class Notes {
  private static final int GNU_BUILD_ID = 3;

  private Notes() {}

  public static @Nullable BuildId ofRunningKernel() {
    try {
      byte[] notes = Files.readAllBytes(Path.of("/sys/kernel/notes"));
      return buildId(ByteBuffer.wrap(notes).order(ByteOrder.nativeOrder()));
    } catch (IOException noSysfs) {
      return null;
    }
  }

  public static @Nullable BuildId buildId(ByteBuffer notes) {
    try {
      for (Cursor in = new Cursor(notes); in.hasRemaining(); ) {
        long nameSize = in.u32();
        long size = in.u32();
        int type = in.s32();
        if (in.padded(aligned(nameSize)).equals("GNU") && type == GNU_BUILD_ID && size > 0) {
          return BuildId.of(in.copy(size));
        }
        in.skip(aligned(size));
      }
      return null;
    } catch (Malformed cutNote) {
      return null;
    }
  }

  private static long aligned(long size) {
    return (size + 3) & ~3;
  }
}
