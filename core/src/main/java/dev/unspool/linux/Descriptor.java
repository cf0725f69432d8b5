package dev.unspool.linux;

import java.lang.ref.Reference;

/** An open file descriptor. */
public final class Descriptor implements AutoCloseable {
  private static final Libc CLOSE = new Libc("close");
  private static final Libc OPEN = new Libc("open");
  private static final int READ_AND_WRITE = 2;
  private static final int WRITE_OR_CREATE = 1 | 0x40;
  private static final int TRUNCATE = 0x200;
  private static final int APPEND = 0x400;
  private static final int FOR_ALL = 0666;
  private static final int EXCLUSIVE = 2;
  private static final int AT_ONCE = 4;
  static final int CLOSE_ON_EXEC = 0x80000;

  final int number;

  public Descriptor(int number) {
    this.number = number;
  }

  /** Opens a file or a folder for reading. */
  public static Descriptor open(String path) throws SystemError {
    return open(path, 0);
  }

  /** Opens a FIFO for reading and writing, which waits for no one and never ends. */
  public static Descriptor openBothWays(String path) throws SystemError {
    return open(path, READ_AND_WRITE);
  }

  /**
   * Opens a file for writing, and makes it if need be. Unless it {@code appends}, it empties it.
   */
  public static Descriptor create(String path, boolean appends) throws SystemError {
    return open(path, WRITE_OR_CREATE | (appends ? APPEND : TRUNCATE));
  }

  private static Descriptor open(String path, int mode) throws SystemError {
    try (NativeString name = new NativeString(path)) {
      return new Descriptor(
          SystemError.check(OPEN.call(name.address(), mode | CLOSE_ON_EXEC, FOR_ALL, 0)));
    }
  }

  /** What one read gives: nothing at the end, or after an error. */
  public byte[] read() {
    Libc.Block block = Libc.scratch();
    byte[] bytes =
        new byte
            [Math.max(
                0, new Libc("read").call(number, block.address(), block.bytes().capacity(), 0))];
    block.bytes().get(0, bytes);
    return bytes;
  }

  public void write(byte[] bytes) throws SystemError {
    Libc.Block block = Libc.Block.of(bytes.length);
    block.bytes().put(0, bytes);
    try {
      for (int done = 0; done < bytes.length; ) {
        var _ = Poll.hasRoom(this, -1); // it may have been opened not to block
        done +=
            SystemError.check(
                new Libc("write").call(number, block.address() + done, bytes.length - done, 0));
      }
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
