package dev.unspool.linux;

import java.lang.ref.Reference;

/** An open file descriptor. */
public final class Descriptor implements AutoCloseable {
  private static final Libc CLOSE = new Libc("close");
  private static final int EXCLUSIVE = 2;
  private static final int AT_ONCE = 4;
  static final int CLOSE_ON_EXEC = 0x80000;

  final int number;

  Descriptor(int number) {
    this.number = number;
  }

  /** Opens a file or a folder for reading. */
  public static Descriptor open(String path) throws SystemError {
    Libc.Block block = Libc.Block.of(path);
    try {
      return new Descriptor(
          SystemError.check(new Libc("open").call(block.address(), CLOSE_ON_EXEC, 0, 0)));
    } finally {
      Reference.reachabilityFence(block);
    }
  }

  /**
   * Takes the file's {@code flock} until this is closed. False if another has it. A file system
   * without locks grants them all.
   */
  public boolean tryLock() {
    return new Libc("flock").call(number, EXCLUSIVE | AT_ONCE, 0, 0) == 0
        || Libc.errno() != SystemError.EAGAIN;
  }

  public int number() {
    return number;
  }

  @Override
  public void close() {
    CLOSE.call(number, 0, 0, 0);
  }
}
