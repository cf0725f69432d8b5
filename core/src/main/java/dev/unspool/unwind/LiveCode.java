package dev.unspool.unwind;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.Code;
import dev.unspool.isa.Memory;
import dev.unspool.unwind.flow.Analyser;
import dev.unspool.unwind.flow.Landmarks;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The generated code of a process that is being recorded, read from its memory. A runtime frees and
 * patches its code, so in each round a site's bytes are compared with those that it was analysed
 * from. Threads share it.
 */
final class LiveCode {
  private static final int PAGE = 4096;

  /** A page is fetched with the start of the next, so that no instruction is split. */
  static final int LARGEST_READ = PAGE + 16;

  private static final int COMPARED_BEFORE = 16;
  private static final int COMPARED_AFTER = 48;
  private static final int MAX_SITES = 1 << 16;
  private static final long UNREADABLE = 0;

  /** A site as it was last looked at. */
  private record Known(Site site, long checksum, int round) {}

  private final Architecture architecture;
  private final Memory memory;
  private final LongObjectHashMap<Code.Part> pages = new LongObjectHashMap<>();
  private final LongObjectHashMap<Known> sites = new LongObjectHashMap<>();
  private final Code code =
      new Code() {
        @Override
        protected Code.@Nullable Part find(long address, int size) {
          Code.Part page = pageOf(address);
          return page.holds(address, size) ? page : null;
        }
      };
  private Analyser analyser;
  private int round;

  LiveCode(Architecture architecture, Memory memory) {
    this.architecture = architecture;
    this.memory = memory;
    analyser = new Analyser(architecture, code, Landmarks.NONE);
  }

  /** {@code now} counts the recorder's rounds, in each of which the memory is read anew. */
  synchronized Site site(long address, boolean isReturn, int now) {
    if (now != round) {
      round = now;
      pages.clear();
      if (sites.size() > MAX_SITES) {
        sites.clear();
        analyser = new Analyser(architecture, code, Landmarks.NONE);
      }
    }
    long key = address << 1 | (isReturn ? 1 : 0);
    Known known = sites.get(key);
    if (known == null || known.round() != round) {
      known = lookAgain(known, address, isReturn);
      sites.put(key, known);
    }
    return known.site();
  }

  private Known lookAgain(@Nullable Known before, long address, boolean isReturn) {
    long checksum = checksumAround(address);
    if (checksum == UNREADABLE) { // the process has ended, or we may not read it
      return before == null
          ? new Known(Site.UNREAD_GENERATED, checksum, round)
          : new Known(before.site(), before.checksum(), round);
    } else if (before != null && before.checksum() != checksum && before.checksum() != UNREADABLE) {
      // The samples of this round may have run either code.
      return new Known(Site.UNREAD_GENERATED, checksum, round);
    } else if (before != null && before.site().place() != null) {
      return new Known(before.site(), checksum, round);
    }
    return new Known(Site.live(new Site.Place(analyser, null, address, isReturn)), checksum, round);
  }

  private long checksumAround(long address) {
    if (!code.holds(address, 1)) {
      return UNREADABLE;
    }
    long sum = 0;
    for (long at = address - COMPARED_BEFORE; at < address + COMPARED_AFTER; at += Integer.BYTES) {
      sum = (sum + (code.holds(at, Integer.BYTES) ? code.s32(at) : 0)) * 0x9e3779b97f4a7c15L;
    }
    return sum | 1;
  }

  private synchronized Code.Part pageOf(long address) {
    long start = address & -PAGE;
    Code.Part page = pages.get(start);
    if (page == null) {
      ByteBuffer read = memory.read(start, LARGEST_READ);
      page = new Code.Part(start, ByteBuffer.allocate(read.remaining()).put(read).flip());
      pages.put(start, page);
    }
    return page;
  }
}
