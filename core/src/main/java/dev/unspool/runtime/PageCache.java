package dev.unspool.runtime;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.isa.Memory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Spares system calls where many small reads lie close together, in memory that stands still. */
final class PageCache implements Memory {
  private static final int PAGE = 4096;

  /** A page is fetched with the start of the next, so that few reads are split. */
  private static final int OVERLAP = 256;

  private static final int MAX_PAGES = 1024;

  private final ProcessMemory memory;
  private final LongObjectHashMap<ByteBuffer> pages = new LongObjectHashMap<>();

  PageCache(ProcessMemory memory) {
    this.memory = memory;
  }

  @Override
  public ByteBuffer read(long address, int size) {
    long start = address & -PAGE;
    int at = (int) (address - start);
    if (at + size > PAGE + OVERLAP || pages.size() > MAX_PAGES) {
      return memory.peek(address, size);
    }
    ByteBuffer page = pages.get(start);
    if (page == null) {
      ByteBuffer read = memory.peek(start, PAGE + OVERLAP);
      page = ByteBuffer.allocate(read.remaining()).put(read).flip();
      pages.put(start, page);
    }
    int from = Math.min(at, page.limit());
    return page.slice(from, Math.min(size, page.limit() - from)).order(ByteOrder.nativeOrder());
  }
}
