package dev.unspool.perfdata.trace;

import dev.unspool.base.Cursor;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.UUID;

/** The kernel's {@code %p} conversions that print what is pointed at: network addresses, mostly. */
final class Addresses {
  private static final int AF_INET = 2;
  private static final int AF_INET6 = 10;
  private static final int GROUPS = 8;

  private Addresses() {}

  /** False if {@code kind}, the letters after {@code %p}, is none of these. */
  static boolean print(String kind, Term value, ByteBuffer raw, int width, StringBuilder out) {
    if (kind.startsWith("I4")) {
      version4(value.bytes(raw), out);
    } else if (kind.startsWith("I6")) {
      version6(value.bytes(raw), kind.contains("c"), out);
    } else if (kind.startsWith("IS")) {
      socket(value.bytes(raw), kind, out);
    } else if (kind.startsWith("M") || kind.startsWith("m")) {
      HexFormat.ofDelimiter(kind.startsWith("M") ? ":" : "")
          .formatHex(out, value.bytes(raw).copy(6));
    } else if (kind.equals("U") || kind.equals("Ub")) {
      ByteBuffer id = ByteBuffer.wrap(value.bytes(raw).copy(16));
      out.append(new UUID(id.getLong(0), id.getLong(8)));
    } else if (kind.startsWith("h")) {
      String separator = kind.equals("hC") ? ":" : kind.equals("hD") ? "-" : " ";
      HexFormat.ofDelimiter(kind.equals("hN") ? "" : separator)
          .formatHex(out, value.bytes(raw).copy(width));
    } else {
      return false;
    }
    return true;
  }

  private static void version4(Cursor in, StringBuilder out) {
    for (int i = 0; i < 4; i++) {
      out.append(i > 0 ? "." : "").append(in.u8());
    }
  }

  private static void version6(Cursor in, boolean isCompact, StringBuilder out) {
    int start = in.position();
    int[] groups = new int[GROUPS];
    int gap = GROUPS; // where the longest run of zeros starts, if it is worth leaving out
    int gapLength = 1;
    for (int i = 0, run = 0; i < GROUPS; i++) {
      groups[i] = networkShort(in);
      run = groups[i] == 0 ? run + 1 : 0;
      if (isCompact && run > gapLength) {
        gapLength = run;
        gap = i + 1 - run;
      }
    }
    if (gap == 0 && gapLength == 5 && groups[5] == 0xffff) {
      version4(in.seek(start + 12), out.append("::ffff:"));
      return;
    }
    for (int i = 0; i < GROUPS; i += i == gap ? gapLength : 1) {
      if (i == gap) {
        out.append("::");
      } else {
        out.append(i == 0 || i == gap + gapLength ? "" : ":");
        out.append(
            isCompact
                ? Integer.toHexString(groups[i])
                : HexFormat.of().toHexDigits((short) groups[i]));
      }
    }
  }

  private static void socket(Cursor in, String kind, StringBuilder out) {
    int family = in.u16();
    int port = networkShort(in);
    boolean withPort = kind.contains("p");
    if (family == AF_INET) {
      version4(in, out);
    } else if (family == AF_INET6) {
      version6(in.skip(4), kind.contains("c"), out.append(withPort ? "[" : ""));
      out.append(withPort ? "]" : "");
    } else {
      return;
    }
    out.append(withPort ? ":" + port : "");
  }

  private static int networkShort(Cursor in) {
    return in.u8() << 8 | in.u8();
  }
}
