package dev.unspool.base;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Names and paths on Linux are bytes. They become strings as UTF-8, with each stray byte kept as a
 * lone surrogate (U+DC80 to U+DCFF), so that any name survives the round trip in any locale.
 */
public final class Text {
  private static final int ESCAPE = 0xdc00;

  private Text() {}

  public static String decode(byte[] bytes) {
    return decode(bytes, 0, bytes.length);
  }

  public static String decode(byte[] bytes, int offset, int length) {
    String text = new String(bytes, offset, length, UTF_8);
    if (text.indexOf('\ufffd') < 0) {
      return text;
    }
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes, offset, length);
    CharBuffer out = CharBuffer.allocate(length);
    while (decoder.decode(in, out, true).isError()) {
      out.put((char) (ESCAPE | (in.get() & 0xff)));
    }
    return out.flip().toString();
  }

  /** The text that starts at {@code offset} and ends at a NUL, or else at {@code limit}. */
  public static String terminated(ByteBuffer bytes, int offset, int limit) {
    return decode(bytes, offset, endOf(bytes, offset, limit));
  }

  static String decode(ByteBuffer bytes, int from, int to) {
    byte[] copy = new byte[to - from];
    bytes.get(from, copy);
    return decode(copy);
  }

  /** The place of the first NUL, or else {@code limit}. */
  static int endOf(ByteBuffer bytes, int offset, int limit) {
    int end = offset;
    for (; end <= limit - Long.BYTES; end += Long.BYTES) {
      long zeros = zeroBytes(bytes.getLong(end));
      if (zeros != 0) {
        boolean isLittle = bytes.order() == ByteOrder.LITTLE_ENDIAN;
        return end
            + (isLittle ? Long.numberOfTrailingZeros(zeros) : Long.numberOfLeadingZeros(zeros)) / 8;
      }
    }
    while (end < limit && bytes.get(end) != 0) {
      end++;
    }
    return end;
  }

  /** The top bit of each byte that is 0. */
  private static long zeroBytes(long word) {
    long low = 0x7f7f_7f7f_7f7f_7f7fL;
    return ~(((word & low) + low) | word | low);
  }

  public static byte[] encode(String text) {
    // The round trip runs in the JDK's vector code, and so beats a loop that looks for surrogates.
    byte[] bytes = text.getBytes(UTF_8);
    return new String(bytes, UTF_8).equals(text) ? bytes : encodeStrayBytes(text);
  }

  private static byte[] encodeStrayBytes(String text) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (int point : text.codePoints().toArray()) {
      if (isStrayByte(point)) {
        out.write(point);
      } else {
        out.writeBytes(Character.toString(point).getBytes(UTF_8));
      }
    }
    return out.toByteArray();
  }

  private static boolean isStrayByte(int point) {
    return point >= ESCAPE + 0x80 && point <= ESCAPE + 0xff;
  }

  /** Spells out what a terminal would obey or garble, as in {@code \x1b}. */
  public static String printable(String text) {
    StringBuilder out = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); ) {
      int point = text.codePointAt(i);
      if (Character.isISOControl(point) || isStrayByte(point)) {
        out.append("\\x").append(HexFormat.of().toHexDigits((byte) point));
      } else {
        out.appendCodePoint(point);
      }
      i += Character.charCount(point);
    }
    return out.toString();
  }

  /** The absolute path with exactly these bytes; {@link Path#of} would go through the locale. */
  public static Path path(String name) {
    if (!name.startsWith("/")) {
      return path(name(workingDirectory()) + "/" + name);
    }
    if (name.indexOf('\0') >= 0) {
      throw new Malformed("a path holds a NUL byte: " + printable(name));
    }
    byte[] bytes = encode(name);
    if (new String(bytes, US_ASCII).equals(name)) {
      return Path.of(name);
    }
    StringBuilder uri = new StringBuilder("file://");
    for (byte b : bytes) {
      uri.append(b == '/' ? "/" : "%" + HexFormat.of().toHexDigits(b));
    }
    return Path.of(URI.create(uri.toString()));
  }

  /** The inverse of {@link #path}. */
  public static String name(Path path) {
    String uri = path.toUri().getRawPath();
    int end = uri.length() > 1 && uri.endsWith("/") ? uri.length() - 1 : uri.length();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (int i = 0; i < end; ) {
      boolean escaped = uri.charAt(i) == '%';
      bytes.write(escaped ? HexFormat.fromHexDigits(uri, i + 1, i + 3) : uri.charAt(i));
      i += escaped ? 3 : 1;
    }
    return decode(bytes.toByteArray());
  }

  /** The last part of a path. */
  public static String baseName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  private static Path workingDirectory() {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/cwd"));
    } catch (IOException noProc) {
      return Path.of("").toAbsolutePath();
    }
  }
}
