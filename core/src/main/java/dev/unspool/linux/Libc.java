package dev.unspool.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A function of the C library. Each shape of call costs 10 ms or more to set up, so there is only
 * one: on x86-64 and aarch64 integers and pointers travel alike, and spare arguments do no harm.
 */
@SuppressWarnings("restricted") // calling native code is this class's job
final class Libc {
  private static final Linker LINKER = Linker.nativeLinker();
  private static final MethodHandle CALL =
      LINKER.downcallHandle(
          FunctionDescriptor.of(
              JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
          Linker.Option.captureCallState("errno"));
  private static final ThreadLocal<Block> ERRNO = new ThreadLocal<>();
  private static final ThreadLocal<Block> SCRATCH = new ThreadLocal<>();
  private static final int SCRATCH_SIZE = 512;
  private static final int LONGEST_TEXT = 256;

  /** Memory that C can see. Whoever passes its address keeps it reachable during the call. */
  record Block(ByteBuffer bytes, MemorySegment segment) {
    static Block of(int size) {
      ByteBuffer bytes = ByteBuffer.allocateDirect(size).order(ByteOrder.nativeOrder());
      return new Block(bytes, MemorySegment.ofBuffer(bytes));
    }

    long address() {
      return segment.address();
    }
  }

  private final MemorySegment function;

  Libc(String name) {
    this(LINKER.defaultLookup(), name);
  }

  /** One of another library. */
  Libc(SymbolLookup library, String name) {
    function = library.find(name).orElse(MemorySegment.NULL);
    if (function.address() == 0) {
      throw new Failure("cannot record: the C library has no " + name);
    }
  }

  static boolean has(String name) {
    return LINKER.defaultLookup().find(name).isPresent();
  }

  long address() {
    return function.address();
  }

  /** For a function that returns an {@code int}. */
  int call(long a, long b, long c, long d) {
    return (int) call(a, b, c, d, 0, 0);
  }

  long call(long a, long b, long c, long d, long e, long f) {
    try {
      return (long) CALL.invokeExact(function, own(ERRNO).segment(), a, b, c, d, e, f);
    } catch (RuntimeException | Error problem) {
      throw problem;
    } catch (Throwable impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** That of this thread's last call. */
  static int errno() {
    return own(ERRNO).bytes().getInt(0);
  }

  /** This thread's room for the small structures of one call. */
  static Block scratch() {
    return own(SCRATCH);
  }

  static ByteBuffer memoryAt(long address, long size) {
    return MemorySegment.ofAddress(address)
        .reinterpret(size)
        .asByteBuffer()
        .order(ByteOrder.nativeOrder());
  }

  /** A string that a library has given, of which no more than a line is wanted. */
  static String textAt(long address) {
    return Text.terminated(memoryAt(address, LONGEST_TEXT), 0, LONGEST_TEXT);
  }

  private static Block own(ThreadLocal<Block> blocks) {
    Block block = blocks.get();
    if (block == null) {
      block = Block.of(SCRATCH_SIZE);
      blocks.set(block);
    }
    return block;
  }
}
