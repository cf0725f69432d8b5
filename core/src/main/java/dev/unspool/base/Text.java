package dev.unspool.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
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
    int end = offset;
    while (end <= limit - Long.BYTES && !hasZeroByte(bytes.getLong(end))) {
      end += Long.BYTES;
    }
    while (end < limit && bytes.get(end) != 0) {
      end++;
    }
    byte[] copy = new byte[end - offset];
    bytes.get(offset, copy);
    return decode(copy);
  }

  private static boolean hasZeroByte(long word) {
    return ((word - 0x0101_0101_0101_0101L) & ~word & 0x8080_8080_8080_8080L) != 0;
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
    StringBuilder uri = new StringBuilder("file://");
    boolean ascii = true;
    for (byte b : bytes) {
      ascii &= b > 0;
      uri.append(b == '/' ? "/" : "%" + HexFormat.of().toHexDigits(b));
    }
    return ascii ? Path.of(name) : Path.of(URI.create(uri.toString()));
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
