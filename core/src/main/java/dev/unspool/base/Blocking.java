package dev.unspool.base;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.concurrent.locks.LockSupport;

/** Reads and writes that wait, even on a pipe that another program has made non-blocking. */
public final class Blocking {
  private static final long PAUSE_NANOS = 1_000_000;

  private Blocking() {}

  /** Reads at least one byte, if there is space. False at the end of the input. */
  public static boolean read(ReadableByteChannel in, ByteBuffer space) throws IOException {
    int count;
    while ((count = in.read(space)) == 0 && space.hasRemaining()) {
      LockSupport.parkNanos(PAUSE_NANOS);
    }
    return count >= 0;
  }

  public static void writeAll(WritableByteChannel out, ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      if (out.write(bytes) == 0) {
        LockSupport.parkNanos(PAUSE_NANOS);
      }
    }
  }

  public static OutputStream stream(WritableByteChannel out) {
    return new OutputStream() {
      @Override
      public void write(int unit) throws IOException {
        write(new byte[] {(byte) unit});
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        writeAll(out, ByteBuffer.wrap(bytes, offset, length));
      }
    };
  }
}
