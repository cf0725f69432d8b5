import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import java.util.zip.Adler32;
import java.util.zip.Deflater;

/**
 * Takes routes in turn, each a chain route_NAME_1, route_NAME_2, route_NAME_3 under "travel".
 * Arguments: the milliseconds of CPU time to do that for, and the recording to wait for.
 */
public class Routes {
  static final byte[] DATA = new byte[4000];
  static final Deflater DEFLATER = new Deflater();
  static final LongUnaryOperator[] STEPS = {
    x -> route_virtual_3(x), x -> route_virtual_3(x + 1), x -> route_virtual_3(x + 2)
  };
  static MethodHandle handle;
  static volatile long sink;

  static long route_native_1() { return route_native_2() + 1; }
  static long route_native_2() { return route_native_3() + 1; }
  static long route_native_3() {
    DEFLATER.reset();
    DEFLATER.setInput(DATA);
    DEFLATER.finish();
    return DEFLATER.deflate(new byte[5000]); // calls zlib
  }

  static long route_throw_1() {
    long caught = 0;
    for (int i = 0; i < 10; i++) {
      try { route_throw_2(); } catch (IllegalStateException e) { caught++; }
    }
    return caught;
  }
  static void route_throw_2() { try { route_throw_3(); } finally { sink++; } }
  static void route_throw_3() { throw new IllegalStateException(); }

  static long route_virtual_1() {
    long x = 0;
    for (int i = 0; i < 900; i++) x = route_virtual_2(i, x);
    return x;
  }
  static long route_virtual_2(int i, long x) { return STEPS[i % 3].applyAsLong(x); }
  static long route_virtual_3(long x) { return x * 31 + 7; }

  static long route_stream_1() { return LongStream.range(0, 200).map(Routes::route_stream_2).sum(); }
  static synchronized long route_stream_2(long x) { return route_stream_3(x) + 1; }
  static long route_stream_3(long x) { return Long.toString(x).hashCode(); }

  static long route_handle_1() throws Throwable {
    long x = 0;
    for (int i = 0; i < 20; i++) x += (long) handle.invoke();
    return x;
  }
  static long route_handle_2() { return route_handle_3() + 1; }
  static long route_handle_3() {
    Adler32 sum = new Adler32();
    sum.update(DATA.clone());
    return sum.getValue() + System.nanoTime();
  }

  static void travel(long millis) throws Throwable {
    var clock = ManagementFactory.getThreadMXBean();
    for (long end = clock.getCurrentThreadCpuTime() + millis * 1000000; clock.getCurrentThreadCpuTime() < end; ) {
      sink += route_native_1() + route_throw_1() + route_virtual_1() + route_stream_1() + route_handle_1();
    }
  }

  /** Keeps the JVM readable until even a recorder that is starved of CPU has come this far. */
  static void awaitEnd(Path recording) throws Exception { await(recording, ".awaitEnd"); }
  static void awaitStart(Path recording) throws Exception { await(recording, ".awaitStart"); }

  static void await(Path recording, String caller) throws Exception {
    for (int tries = 0; tries < 1000; tries++) {
      for (long end = System.nanoTime() + 3000000; System.nanoTime() < end; ) sink++;
      Thread.sleep(30);
      if (Files.exists(recording)
          && new String(Files.readAllBytes(recording), StandardCharsets.ISO_8859_1).contains(caller)) {
        return;
      }
    }
  }

  public static void main(String[] words) throws Throwable {
    handle = MethodHandles.lookup().findStatic(Routes.class, "route_handle_2", MethodType.methodType(long.class));
    new java.util.Random(1).nextBytes(DATA);
    if (words.length > 1) awaitStart(Path.of(words[1]));
    travel(Long.parseLong(words[0]));
    if (words.length > 1) awaitEnd(Path.of(words[1]));
  }
}
