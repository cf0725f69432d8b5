package dev.unspool.runtime.hotspot;

import dev.unspool.base.Extent;
import dev.unspool.stack.LanguageFrames;
import java.nio.ByteBuffer;
import java.util.function.LongFunction;

/** For the fuzzer: the scopes of a compiled method, whose bytes are also its line table. */
public final class FuzzedScopes {
  private FuzzedScopes() {}

  public static void read(byte[] input, int release) {
    ByteBuffer bytes = ByteBuffer.wrap(input);
    LanguageFrames frames = new LanguageFrames();
    int[] lines = JavaMethod.readLines(new CompressedStream(bytes, 0, release));
    LongFunction<JavaMethod> methods =
        address -> new JavaMethod(frames, "m" + address, "M.java", new Extent(0, 9), lines);
    Scopes scopes =
        new Scopes(
            1,
            new Scopes.Handlers(0, 0, 0, 0, 0),
            new int[] {10, 20, 30},
            new int[] {4, 7, 10},
            bytes,
            bytes,
            release);
    for (int offset = 5; offset < 40; offset += 10) {
      var _ = frames.source(scopes.frameAt(offset, methods));
      var _ = frames.source(scopes.frameAround(offset, methods));
    }
  }
}
