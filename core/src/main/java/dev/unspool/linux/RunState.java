package dev.unspool.linux;

import dev.unspool.base.Text;
import java.io.IOException;
import java.io.RandomAccessFile;
import org.jspecify.annotations.Nullable;

/** Tells at little cost, again and again, where a thread of another process is asleep. */
public final class RunState implements AutoCloseable {
  public static final long RUNNABLE = 0;
  public static final long GONE = -1;

  private final byte[] line = new byte[256];
  private @Nullable RandomAccessFile file;

  /** It needs the same permission as reading the thread's memory. */
  public RunState(int tid) {
    try {
      file = new RandomAccessFile("/proc/" + tid + "/syscall", "r");
    } catch (IOException goneOrForbidden) {
      file = null;
    }
  }

  /** The stack pointer of a thread that is blocked, or else {@link #RUNNABLE} or {@link #GONE}. */
  public long stackPointer() {
    if (file == null) {
      return GONE;
    }
    try {
      file.seek(0);
      // "running", or a system call's number and arguments, then sp and pc
      String[] words = Text.decode(line, 0, Math.max(0, file.read(line))).split(" ", -1);
      return words.length < 3
          ? RUNNABLE
          : Long.parseUnsignedLong(words[words.length - 2].substring("0x".length()), 16);
    } catch (IOException gone) {
      return GONE;
    }
  }

  @Override
  public void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException _) {
      // It was only read.
    }
  }
}
