package dev.unspool.runtime.go;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Extent;
import dev.unspool.runtime.ProcessMemory;
import dev.unspool.runtime.go.GoCode.GoSite;
import dev.unspool.runtime.go.GoCode.Role;
import dev.unspool.unwind.UnwindCursor;
import java.nio.ByteBuffer;

/**
 * Reads the goroutine of a thread that holds still on another stack. It gives the chain of frame
 * pointers that the kernel would have, and the frames from where the goroutine was left, which are
 * found by their sizes. Those need no frame pointer, so they cross {@code morestack} and any C
 * code.
 */
final class Goroutines {
  private static final int WORD = Long.BYTES;
  private static final int MAX_FRAMES = 4000;
  private static final int MAX_THREADS = 1 << 14;
  private static final long LOWEST_ADDRESS = 4096;

  /** Go code keeps its {@code g} in r14. */
  private static final int G_REGISTER = 14;

  // The fields of a g, whose first two are the bounds of its stack. An m starts with its g0.
  private static final int G_M = 48;
  private static final int G_SAVED_SP = 56;
  private static final int G_SAVED_PC = 64;

  /** From Go 1.25, and before. */
  private static final int[] M_CURG = {184, 192};

  /** Where {@code asmcgocall} keeps the g in its frame: of late, and before. */
  private static final int[] SAVED_G = {8, 48};

  private final ProcessMemory process;
  private final GoCode code;
  private final Extent text;
  private final IntLongHashMap machines = new IntLongHashMap();

  Goroutines(ProcessMemory process, GoCode code, Extent text) {
    this.process = process;
    this.code = code;
    this.text = text;
  }

  /** Adds the length of the chain, the chain, and the goroutine's return addresses. */
  synchronized void read(int tid, UnwindCursor thread, LongArrayList out) {
    ProcessMemory memory = process.cached();
    long g = thread.register(G_REGISTER);
    if (isOnStackOf(g, thread.sp(), memory) && isGoroutine(g, memory)) {
      return;
    }
    int lengthAt = out.size();
    out.add(0, thread.pc());
    addChain(thread, memory, out);
    out.set(lengthAt, out.size() - lengthAt - 1);
    long m = machineOf(tid, thread, memory);
    for (int field : M_CURG) {
      long current = wordAt(m + field, memory);
      if (m != 0 && wordAt(current + G_M, memory) == m && isGoroutine(current, memory)) {
        addFrames(
            memory.word(current + G_SAVED_PC), memory.word(current + G_SAVED_SP), memory, out);
        return;
      }
    }
  }

  private static void addChain(UnwindCursor thread, ProcessMemory memory, LongArrayList out) {
    long fp = thread.fp();
    for (int frames = 0; fp != 0 && frames < MAX_FRAMES; frames++) {
      boolean isCopied = thread.holds(fp) && thread.holds(fp + WORD);
      out.add(isCopied ? thread.word(fp + WORD) : wordAt(fp + WORD, memory));
      long next = isCopied ? thread.word(fp) : wordAt(fp, memory);
      fp = next == fp ? 0 : next;
    }
  }

  private void addFrames(long savedPc, long savedSp, ProcessMemory memory, LongArrayList out) {
    long pc = savedPc;
    long sp = savedSp;
    boolean isReturn = false; // what was saved may be the start of a function
    for (int frames = 0; sp != 0 && frames < MAX_FRAMES; frames++) {
      GoSite site = code.at(pc, isReturn);
      if (site == null) {
        return;
      } else if (site.role() != Role.STAND_IN) {
        out.add(pc);
      }
      isReturn = site.role() != Role.INJECTED && site.role() != Role.CALLBACK;
      sp = site.role() == Role.ROOT ? 0 : sp + site.frameSize() + WORD;
      pc = wordAt(sp - WORD, memory);
    }
  }

  /** The {@code m} whose system stack the thread is on, or 0. */
  private long machineOf(int tid, UnwindCursor thread, ProcessMemory memory) {
    long m = owner(machines.get(tid), thread, memory);
    m = m != 0 ? m : owner(wordAt(thread.register(G_REGISTER) + G_M, memory), thread, memory);
    for (long at = thread.sp(); m == 0 && thread.holds(at); at += WORD) {
      GoSite site = text.contains(thread.word(at)) ? code.at(thread.word(at), true) : null;
      for (int i = 0;
          site != null && site.role() == Role.SWITCH && m == 0 && i < SAVED_G.length;
          i++) {
        m = owner(wordAt(thread.word(at + WORD + SAVED_G[i]) + G_M, memory), thread, memory);
      }
    }
    if (machines.size() > MAX_THREADS) {
      machines.clear();
    }
    if (m != 0) {
      machines.put(tid, m);
    }
    return m;
  }

  private static long owner(long m, UnwindCursor thread, ProcessMemory memory) {
    long g0 = wordAt(m, memory);
    return wordAt(g0 + G_M, memory) == m && isOnStackOf(g0, thread.sp(), memory) ? m : 0;
  }

  /** False for the g of a system stack, or of one for signals. */
  private static boolean isGoroutine(long g, ProcessMemory memory) {
    long m = wordAt(g + G_M, memory);
    return wordAt(m + M_CURG[0], memory) == g || wordAt(m + M_CURG[1], memory) == g;
  }

  private static boolean isOnStackOf(long g, long sp, ProcessMemory memory) {
    return wordAt(g, memory) <= sp && sp < wordAt(g + WORD, memory);
  }

  /** 0 where a guess has led nowhere. */
  private static long wordAt(long address, ProcessMemory memory) {
    ByteBuffer bytes = address < LOWEST_ADDRESS ? null : memory.peek(address, WORD);
    return bytes == null || bytes.limit() < WORD ? 0 : bytes.getLong(0);
  }
}
