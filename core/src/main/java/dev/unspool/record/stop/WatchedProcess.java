package dev.unspool.record.stop;

import dev.unspool.base.Text;
import dev.unspool.linux.Host;
import dev.unspool.linux.Proc;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.record.mapping.ProcMaps;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A process whose threads are watched, and its mappings as they were last read. Threads may share
 * it.
 */
final class WatchedProcess {
  /**
   * The maps are read again as often as takes this part of the time, to notice swapped libraries.
   */
  private static final int PART_FOR_MAPS = 200;

  /** A frame further out than this is in code that has been running for long. */
  private static final int VERIFIED_WORDS = 8 << 10;

  private static final long LARGEST_GUARD = 1 << 20;
  private static final int LARGEST_STACK = 64 << 20;

  final int pid;
  final FollowedChildren heirs;
  private final @Nullable Outbox outbox;

  /** The threads that its last listing had; 0 if it needs a new one. */
  int listedThreads;

  int livingThreads;

  /** It is past the time in which a fork is likely to exec. */
  volatile boolean isSettled;

  private boolean isNew;
  private byte[] text = {};
  private List<MmapRecord> mappings = List.of();
  private Set<MmapRecord> code = Set.of();
  private long codeKilobytes = -1;
  private long dueAt;
  private long stackTop;
  private String program = "";

  /**
   * @param outbox hears of its mappings; null if the kernel tells of them
   * @param isNew it began during the recording
   */
  WatchedProcess(int pid, @Nullable Outbox outbox, boolean isNew, FollowedChildren heirs) {
    this.pid = pid;
    this.heirs = heirs;
    this.outbox = outbox;
    this.isNew = isNew;
  }

  /** Reads its maps if a thread's status, or their age, calls for it. True if it did. */
  synchronized boolean refresh(int tid, ThreadStatus status) {
    boolean isDue = status.codeKilobytes() != codeKilobytes || System.nanoTime() - dueAt >= 0;
    if (isDue) {
      codeKilobytes = status.codeKilobytes();
      read(tid);
    }
    return isDue;
  }

  /** Reads them if they lack what a thread is at. */
  synchronized void cover(int tid, long pc, long sp) {
    if (!allows(pc, MmapRecord.EXECUTE) || !allows(sp, MmapRecord.WRITE)) {
      read(tid);
    }
  }

  /**
   * Reads them if a library that a stack may have a frame in has given way to another. If the two
   * are of one size, nothing in the thread's status shows that.
   */
  synchronized void verify(int tid, long pc, byte[] stack) {
    if (outbox == null || mappings.isEmpty()) {
      return;
    }
    BitSet used = new BitSet();
    LongBuffer words = ByteBuffer.wrap(stack).order(ByteOrder.nativeOrder()).asLongBuffer();
    for (int i = -1; i < Math.min(words.limit(), VERIFIED_WORDS); i++) {
      long word = i < 0 ? pc : words.get(i);
      int index = word < mappings.getFirst().start() ? -1 : indexOf(word);
      if (index >= 0) {
        used.set(index);
      }
    }
    for (int i = used.nextSetBit(0); i >= 0; i = used.nextSetBit(i + 1)) {
      MmapRecord mapping = mappings.get(i);
      if (mapping.isExecutable()
          && mapping.hasFile()
          && !mapping.name().equals(program)
          && !mapping.name().equals(fileAt(tid, mapping))) {
        read(tid);
        return;
      }
    }
  }

  private static String fileAt(int tid, MmapRecord mapping) {
    return Proc.link(
        "/proc/"
            + tid
            + "/map_files/"
            + Long.toHexString(mapping.start())
            + "-"
            + Long.toHexString(mapping.end()));
  }

  private boolean allows(long address, int access) {
    int index = indexOf(address);
    return index >= 0 && (mappings.get(index).protection() & access) != 0;
  }

  private void read(int tid) {
    long begin = Host.now(Host.CLOCK_THREAD_CPU);
    byte[] now = Proc.bytes("/proc/" + tid + "/maps", Integer.MAX_VALUE);
    long cost = Host.now(Host.CLOCK_THREAD_CPU) - begin;
    if (now.length > 0 && !Arrays.equals(now, text)) {
      text = now;
      mappings = ProcMaps.parse(pid, pid, Arrays.asList(Text.decode(now).split("\n", -1)));
      tell(tid);
    }
    dueAt = System.nanoTime() + PART_FOR_MAPS * cost;
  }

  /**
   * An exec shows as a stack in a new place or, where addresses are not random, as another file.
   */
  private void tell(int tid) {
    long top = 0;
    for (MmapRecord mapping : mappings) {
      top = mapping.name().equals("[stack]") ? mapping.end() : top;
    }
    List<MmapRecord> now = ProcMaps.codeOf(mappings);
    if (outbox != null && !now.isEmpty()) {
      String running = Proc.link("/proc/" + tid + "/exe").replace(MmapRecord.DELETED, "");
      boolean isExec = isNew || (!code.isEmpty() && (top != stackTop || !running.equals(program)));
      program = running;
      if (isExec) {
        outbox.addExec(pid, Proc.text("/proc/" + pid + "/comm"));
      }
      for (MmapRecord mapping : now) {
        if (isExec || !code.contains(mapping)) {
          outbox.add(mapping, tid);
        }
      }
      code = new HashSet<>(now);
      isNew = false;
    }
    stackTop = top;
  }

  synchronized boolean is32Bit() {
    return stackTop != 0 && stackTop >>> Integer.SIZE == 0;
  }

  /**
   * The bytes from a stack pointer to the top of its stack. That is the end of its mapping if it
   * has one to itself, as a guard below it shows. A fiber's stack may lie anywhere in a heap.
   *
   * @param guess for such a stack
   */
  synchronized int stackAbove(long sp, int guess) {
    int index = indexOf(sp);
    if (index < 0) {
      return guess;
    }
    MmapRecord stack = mappings.get(index);
    MmapRecord below = mappings.get(Math.max(0, index - 1));
    boolean isGuarded =
        below.end() == stack.start() && below.protection() == 0 && below.length() <= LARGEST_GUARD;
    return (int)
        Math.min(stack.end() - sp, isGuarded || stack.end() == stackTop ? LARGEST_STACK : guess);
  }

  private int indexOf(long address) {
    int low = 0;
    for (int high = mappings.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (Long.compareUnsigned(mappings.get(middle).end(), address) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < mappings.size() && Long.compareUnsigned(mappings.get(low).start(), address) <= 0
        ? low
        : -1;
  }
}
