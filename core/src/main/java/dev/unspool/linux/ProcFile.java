package dev.unspool.linux;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * A small file of a thread in /proc that is read again and again. It stays open, which is quicker
 * and keeps it from another thread that gets the same id.
 */
public final class ProcFile implements AutoCloseable {
  private static final Libc PREAD = new Libc("pread");
  private static final long MOST_OPEN = mostOpen();
  private static final int LARGEST = 64 << 10;
  private static final ThreadLocal<Libc.Block> BUFFERS =
      ThreadLocal.withInitial(() -> Libc.Block.of(LARGEST));

  private final String path;
  private @Nullable Descriptor descriptor;

  public ProcFile(int tid, String name) {
    path = "/proc/" + tid + "/task/" + tid + "/" + name;
  }

  /** This runs once the command has started, so that it does not inherit the higher limit. */
  private static long mostOpen() {
    var _ = Host.allowMoreFiles();
    return Host.fileLimit() / 2;
  }

  /** A character for each byte. Empty if the thread is gone, or the file absent or forbidden. */
  public String read() {
    if (descriptor == null) {
      try {
        descriptor = Descriptor.open(path);
      } catch (SystemError gone) {
        return "";
      }
    }
    Libc.Block buffer = BUFFERS.get();
    byte[] text =
        new byte[Math.max(0, PREAD.call(descriptor.number, buffer.address(), LARGEST, 0))];
    buffer.bytes().get(0, text);
    if (descriptor.number > MOST_OPEN) {
      close(); // a process with thousands of threads must leave some files for the rest
    }
    return new String(text, StandardCharsets.ISO_8859_1);
  }

  @Override
  public void close() {
    if (descriptor != null) {
      descriptor.close();
      descriptor = null;
    }
  }
}
