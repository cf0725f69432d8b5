package dev.unspool.runtime.python;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongHashSet;
import dev.unspool.runtime.LiveProcess;
import dev.unspool.stack.LanguageFrames;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Tells from an evaluator's registers which function it runs, for a sample of a thread that was not
 * stopped. One of them points at the next instruction, which from 3.11 lies inside its code object.
 * That object counts only if it was seen there both before the sample and after it.
 */
final class RunningCode {
  private static final int SEARCHED_BYTES = 8192;
  private static final int LOWEST_ADDRESS = 1 << 16;
  private static final int PAGE = 4096;
  private static final int MAX_KNOWN = 1 << 16;

  private static final class Lifetime {
    final CodeObject code;
    final long from;
    long until;

    Lifetime(CodeObject code, long from) {
      this.code = code;
      this.from = from;
    }
  }

  private final LiveProcess process;
  private final PythonLayout layout;
  private final Interpreter interpreter;
  private final CodeObjects codeObjects;
  private final NavigableMap<Long, Lifetime> byBytecode = new TreeMap<>();
  private final LongHashSet searched = new LongHashSet();

  RunningCode(LiveProcess process, PythonLayout layout, Interpreter interpreter) {
    this.process = process;
    this.layout = layout;
    this.interpreter = interpreter;
    codeObjects = new CodeObjects(process, layout);
  }

  /** {@link LanguageFrames#NONE} unless the registers point into exactly one function. */
  synchronized int frameOf(IntToLongFunction registers, long time) {
    Lifetime found = null;
    long next = 0;
    for (int left = interpreter.calleeSaved(); left != 0; left &= left - 1) {
      long value = registers.applyAsLong(Integer.numberOfTrailingZeros(left));
      Lifetime around = around(value);
      if (around != null && found != null && !around.equals(found)) {
        return LanguageFrames.NONE;
      } else if (around != null) {
        found = around;
        next = Math.max(next, value); // another may point at the first instruction
      }
    }
    return found == null || !livedAt(found, time) || next == found.code.bytecode
        ? LanguageFrames.NONE
        : found.code.frameAt(next - 2 - found.code.bytecode);
  }

  private @Nullable Lifetime around(long pointer) {
    Map.Entry<Long, Lifetime> below = byBytecode.floorEntry(pointer);
    if (below != null && pointer - below.getKey() <= below.getValue().code.size) {
      return below.getValue();
    } else if (searched.size() > MAX_KNOWN) {
      searched.clear();
      byBytecode.clear();
    }
    boolean isLikely = pointer > LOWEST_ADDRESS && pointer % 2 == 0;
    CodeObject code = isLikely && searched.add(pointer) ? searchBefore(pointer) : null;
    if (code == null || pointer < code.bytecode || pointer - code.bytecode > code.size) {
      return null;
    }
    searched.remove(pointer);
    Lifetime lifetime = new Lifetime(code, process.clock().getAsLong());
    byBytecode.put(code.bytecode, lifetime);
    return lifetime;
  }

  private @Nullable CodeObject searchBefore(long pointer) {
    for (long end = pointer & -Long.BYTES; pointer - end < SEARCHED_BYTES; ) {
      long start = (end - 1) & -PAGE;
      ByteBuffer page = process.memory().peek(start, (int) (end - start));
      for (int at = page.limit() - Long.BYTES; at >= 0; at -= Long.BYTES) {
        if (page.getLong(at) == interpreter.codeType()) {
          return current(start + at - layout.object().type());
        }
      }
      end = page.limit() == 0 ? 0 : start;
    }
    return null;
  }

  private boolean livedAt(Lifetime lifetime, long time) {
    if (time > lifetime.until) {
      long now = process.clock().getAsLong();
      if (lifetime.code.equals(current(lifetime.code.address))) {
        lifetime.until = now;
      } else {
        byBytecode.remove(lifetime.code.bytecode);
      }
    }
    return lifetime.from <= time && time <= lifetime.until;
  }

  private @Nullable CodeObject current(long address) {
    codeObjects.check(LongArrayList.from(address));
    return codeObjects.at(address);
  }
}
