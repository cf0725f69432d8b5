package dev.unspool.runtime.python;

import java.nio.ByteBuffer;

/** For the fuzzer: a code object's line table, in both layouts. */
public final class FuzzedLines {
  private FuzzedLines() {}

  public static void read(byte[] input) {
    for (int minor : new int[] {10, 12}) {
      for (int offset : new int[] {-1, 6, 400, Integer.MAX_VALUE}) {
        var _ = PythonLines.lineAt(minor, ByteBuffer.wrap(input), 1, offset);
      }
    }
  }
}
