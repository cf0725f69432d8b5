package dev.unspool.fdo.source;

import java.util.HexFormat;

/** What the tests of the formats write. */
public final class MadeInstances {
  private MadeInstances() {}

  /** f is called 3 times. Its line 1.2 calls g, and h is inlined at its line 4. */
  public static Instance small(String file) {
    Instance f = new Instance(new FunctionName("f", file));
    f.head = 3;
    f.total = 300;
    f.line(new Position(1, 2)).count = 200;
    f.line(new Position(1, 2)).addCalls(new FunctionName("g"), 7);
    Instance h = f.inlinedAt(new Position(4, 0), new FunctionName("h"));
    h.total = 5;
    h.line(new Position(0, 0)).count = 2;
    return f;
  }

  /** Hexadecimal digits, among which white space and comments after a # count for nothing. */
  public static byte[] bytes(String listing) {
    return HexFormat.of().parseHex(listing.replaceAll("#.*|\\s", ""));
  }
}
