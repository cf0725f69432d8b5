package dev.unspool.runtime.hotspot;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.stack.LanguageFrames;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.LongFunction;

/**
 * What a compiled method says of its code. Each {@code PcDesc} marks the end of some instructions
 * and leads to a scope: a method, a bytecode index and the scope into which that was inlined.
 */
final class Scopes {
  private static final int MAX_DEPTH = 200;
  private static final int NO_SCOPE = 0;

  /**
   * Where its stubs and then its handlers lie, which follow the body.
   *
   * @param stubs each passes one of its calls on to the interpreter
   * @param originalPcAt from the stack pointer, where a deoptimised frame has its true pc
   */
  record Handlers(
      long stubs, long exception, long deopt, long methodHandleDeopt, int originalPcAt) {}

  final Handlers handlers;
  private final long method;
  private final int[] offsets;
  private final int[] starts;
  private final ByteBuffer scopes;
  private final ByteBuffer metadata;
  private final int release;

  /** {@code offsets} in the code are in order, and {@code starts} are those of their scopes. */
  Scopes(
      long method,
      Handlers handlers,
      int[] offsets,
      int[] starts,
      ByteBuffer scopes,
      ByteBuffer metadata,
      int release) {
    this.method = method;
    this.handlers = handlers;
    this.offsets = offsets;
    this.starts = starts;
    this.scopes = scopes;
    this.metadata = metadata;
    this.release = release;
  }

  int count() {
    return offsets.length;
  }

  /** The memory that it takes. */
  long size() {
    return (long) Long.BYTES * offsets.length + scopes.limit() + metadata.limit();
  }

  /** The frame by the first {@code PcDesc} at or after an offset. */
  int frameAt(int offset, LongFunction<JavaMethod> methods) {
    int next = indexOf(offset);
    if (next == offsets.length) {
      return methods.apply(method).frameIn(LanguageFrames.NONE);
    }
    long[] chain = chainOf(next);
    return frameOf(chain, chain.length, methods);
  }

  /**
   * Where only safepoints are described, an instruction between two may be from any inlined method.
   * This gives what the two have in common.
   */
  int frameAround(int offset, LongFunction<JavaMethod> methods) {
    int next = indexOf(offset);
    if (next == 0 || next == offsets.length) {
      return methods.apply(method).frameIn(LanguageFrames.NONE);
    }
    long[] before = chainOf(next - 1);
    long[] after = chainOf(next);
    int shared = 0;
    while (shared < Math.min(before.length, after.length) - 1 && before[shared] == after[shared]) {
      shared++;
    }
    boolean isOneMethod = before[shared] >>> Integer.SIZE == after[shared] >>> Integer.SIZE;
    int last = isOneMethod ? shared : Math.max(0, shared - 1);
    return methods.apply(methodOf(after[last])).frameIn(frameOf(after, last, methods));
  }

  private int indexOf(int offset) {
    int index = Arrays.binarySearch(offsets, offset);
    return index >= 0 ? index : -index - 1;
  }

  /** The outermost scope first, each as the index of its method above that of its bytecode. */
  private long[] chainOf(int index) {
    LongArrayList chain = new LongArrayList();
    for (int at = starts[index]; at != NO_SCOPE; ) {
      if (chain.size() == MAX_DEPTH) {
        throw new Malformed("a scope is inlined into itself");
      }
      CompressedStream in = new CompressedStream(scopes, at, release);
      at = in.unsigned();
      chain.insert(0, (long) in.unsigned() << Integer.SIZE | Integer.toUnsignedLong(in.unsigned()));
    }
    return chain.toArray();
  }

  private int frameOf(long[] chain, int levels, LongFunction<JavaMethod> methods) {
    int frame = LanguageFrames.NONE;
    for (int level = 0; level < levels; level++) {
      frame = methods.apply(methodOf(chain[level])).frameAt((int) chain[level] - 1, frame);
      if (frame == LanguageFrames.NONE) {
        throw new Malformed("there is no room for more frames");
      }
    }
    return frame;
  }

  private long methodOf(long scope) {
    return Cursor.at(metadata, Long.BYTES * ((scope >>> Integer.SIZE) - 1)).u64();
  }
}
