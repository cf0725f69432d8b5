package dev.unspool.linux;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/** The memory into which the kernel writes records. Positions only grow; the data wraps around. */
public final class Ring implements AutoCloseable {
  private static final Libc MMAP = new Libc("mmap");
  private static final Libc MUNMAP = new Libc("munmap");
  private static final int READ_AND_WRITE = 3;
  private static final int SHARED = 1;
  private static final int HEAD_AT = 1024;
  private static final int TAIL_AT = 1032;

  private final long address;
  private final ByteBuffer control;
  private final ByteBuffer data;

  private Ring(long address, int size) {
    this.address = address;
    control = Libc.memoryAt(address, Host.pageSize());
    data = Libc.memoryAt(address + control.capacity(), size);
  }

  /** {@code size} is a power of two, and at least a page. */
  public static Ring map(PerfEvent event, int size) throws SystemError {
    long length = (long) Host.pageSize() + size;
    long address = MMAP.call(0, length, READ_AND_WRITE, SHARED, event.descriptor.number, 0);
    if (address == -1) {
      throw new SystemError(Libc.errno());
    }
    return new Ring(address, size);
  }

  public ByteBuffer data() {
    return data;
  }

  /** The end of what the kernel has written. */
  public long head() {
    long head = control.getLong(HEAD_AT);
    VarHandle.acquireFence();
    return head;
  }

  /** The end of what has been read. */
  public long tail() {
    return control.getLong(TAIL_AT);
  }

  /** Lets the kernel write over everything before this position. */
  public void release(long tail) {
    VarHandle.releaseFence();
    control.putLong(TAIL_AT, tail);
  }

  @Override
  public void close() {
    MUNMAP.call(address, (long) control.capacity() + data.capacity(), 0, 0);
  }
}
