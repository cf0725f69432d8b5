package dev.unspool.linux;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.isa.Memory;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Copies from other processes into one buffer, which each read uses again. */
public final class RemoteMemory {
  private static final Libc READ = new Libc("process_vm_readv");

  private static final int IOV_MAX = 1024;

  private final Libc.Block copy;
  private Libc.@Nullable Block spanList;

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

  /**
   * The bytes of several spans in a row, with one system call, up to the first that cannot be read.
   *
   * @param spans an address and a length for each
   */
  public ByteBuffer gather(int tid, LongArrayList spans) {
    Libc.Block remote = spanList != null ? spanList : Libc.Block.of(2 * Long.BYTES * IOV_MAX);
    spanList = remote;
    int count = Math.min(spans.size() / 2, IOV_MAX);
    for (int i = 0; i < 2 * count; i++) {
      remote.bytes().putLong(Long.BYTES * i, spans.get(i));
    }
    Libc.Block local = Libc.scratch();
    local.bytes().putLong(0, copy.address()).putLong(8, capacity());
    long got = READ.call(tid, local.address(), 1, remote.address(), count, 0);
    return copy.bytes().clear().limit((int) Math.max(0, got));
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
