package dev.unspool.linux;

import dev.unspool.isa.Memory;
import java.nio.ByteBuffer;

/** Copies from other processes into one buffer, which each read uses again. */
public final class RemoteMemory {
  private static final Libc READ = new Libc("process_vm_readv");

  private final Libc.Block copy;

  public RemoteMemory(int capacity) {
    copy = Libc.Block.of(capacity);
  }

  public int capacity() {
    return copy.bytes().capacity();
  }

  /** The memory of one process, in reads of up to this size. */
  public static Memory of(int pid, int capacity) {
    RemoteMemory reader = new RemoteMemory(capacity);
    return (address, size) -> reader.read(pid, address, size);
  }

  /** Up to {@code size} bytes: as many as lie before the first that cannot be read. */
  public ByteBuffer read(int tid, long address, int size) {
    Libc.Block vectors = Libc.scratch();
    vectors.bytes().putLong(0, copy.address()).putLong(8, Math.min(size, copy.bytes().capacity()));
    vectors.bytes().putLong(16, address).putLong(24, size);
    long got = READ.call(tid, vectors.address(), 1, vectors.address() + 16, 1, 0);
    return copy.bytes().clear().limit((int) Math.max(0, got));
  }
}
