package dev.unspool.runtime;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.base.Text;
import dev.unspool.isa.Memory;
import dev.unspool.linux.RemoteMemory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Function;

/**
 * The memory of a 64-bit process, as it is now. A read throws {@link Malformed} if the address is
 * wild, the process has ended, or we may not read it.
 */
public final class ProcessMemory {
  private static final int LARGEST_READ = 64 << 10;
  private static final ThreadLocal<RemoteMemory> READER = new ThreadLocal<>();

  private final Memory memory;
  private final Function<LongArrayList, ByteBuffer> gatherer;

  private ProcessMemory(Memory memory, Function<LongArrayList, ByteBuffer> gatherer) {
    this.memory = memory;
    this.gatherer = gatherer;
  }

  /** Threads may share it. */
  public static ProcessMemory of(int pid) {
    return new ProcessMemory(
        (address, size) -> reader().read(pid, address, size), spans -> reader().gather(pid, spans));
  }

  /** For many small reads of what stands still. */
  public ProcessMemory cached() {
    return new ProcessMemory(new PageCache(this), gatherer);
  }

  private static RemoteMemory reader() {
    RemoteMemory reader = READER.get();
    if (reader == null) {
      reader = new RemoteMemory(LARGEST_READ);
      READER.set(reader);
    }
    return reader;
  }

  /** As much as can be read, which may be nothing. It holds until this thread's next read. */
  public ByteBuffer peek(long address, int size) {
    return memory.read(address, Math.min(size, LARGEST_READ));
  }

  /** As {@link RemoteMemory#gather}. */
  public ByteBuffer gather(LongArrayList spans) {
    return gatherer.apply(spans);
  }

  /** All of these bytes, until this thread's next read. */
  public ByteBuffer view(long address, int size) {
    ByteBuffer bytes = peek(address, size);
    if (bytes.limit() < size) {
      throw new Malformed("the process cannot be read at 0x" + Long.toHexString(address));
    }
    return bytes;
  }

  /** A copy. {@code size} comes from the process, and {@code limit} is what makes sense for it. */
  public ByteBuffer copy(long address, long size, int limit) {
    if (size < 0 || size > limit) {
      throw new Malformed("the process has a structure of " + size + " bytes");
    }
    ByteBuffer copy = ByteBuffer.allocate((int) size).order(ByteOrder.nativeOrder());
    while (copy.hasRemaining()) {
      copy.put(view(address + copy.position(), Math.min(copy.remaining(), LARGEST_READ)));
    }
    return copy.flip();
  }

  public int u8(long address) {
    return view(address, 1).get(0) & 0xff;
  }

  public int u16(long address) {
    return view(address, 2).getChar(0);
  }

  public int s32(long address) {
    return view(address, 4).getInt(0);
  }

  public long word(long address) {
    return view(address, 8).getLong(0);
  }

  /** A C string, cut to so many bytes. */
  public String string(long address, int limit) {
    ByteBuffer bytes = peek(address, limit);
    int length = 0;
    while (length < bytes.limit() && bytes.get(length) != 0) {
      length++;
    }
    return Text.decode(new Cursor(bytes.limit() > 0 ? bytes : view(address, 1)).copy(length));
  }
}
