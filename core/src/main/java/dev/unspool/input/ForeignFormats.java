package dev.unspool.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.unspool.base.Malformed;

/** What users are likely to give and we do not read. Each is refused by name, with a way out. */
final class ForeignFormats {
  private ForeignFormats() {}

  /** Throws {@link Malformed} for an input that starts like one of them. */
  static void refuse(byte[] bytes) {
    String start = new String(bytes, 0, Math.min(bytes.length, 32), ISO_8859_1);
    if (start.isEmpty()) {
      throw new Malformed("it is empty");
    } else if (start.startsWith("BZh") && start.startsWith("1AY&SY", 4)) {
      throw new Malformed(packedBy("bzip2"));
    } else if (isGperftools(start)) {
      throw new Malformed(
          "it is in gperftools' older format; convert it with"
              + " `go tool pprof -proto /PATH/TO/PROGRAM FILE >profile.pb.gz`");
    }
  }

  static String packedBy(String program) {
    return "it is compressed with "
        + program
        + "; unpack it, or pipe it in: "
        + program
        + " -dc FILE | unspool COMMAND -i -";
  }

  /**
   * A CPU profile starts with the words 0, 3 and 0, of either size and order. The others are text.
   */
  private static boolean isGperftools(String start) {
    for (int size = Integer.BYTES; size <= Long.BYTES; size *= 2) {
      String zero = "\0".repeat(size);
      String rest = zero.substring(1);
      if (start.startsWith(zero + "\3" + rest + zero)
          || start.startsWith(zero + rest + "\3" + zero)) {
        return true;
      }
    }
    return start.startsWith("heap profile: ") || start.startsWith("--- contention");
  }
}
