package dev.unspool.exchange.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;

/** Text of another encoding as UTF-8. */
final class Recoded extends InputStream {
  private final Reader reader;
  private final char[] units = new char[1 << 13];
  private ByteArrayInputStream ready = new ByteArrayInputStream(new byte[0]);

  Recoded(InputStream in, Charset encoding) {
    reader = new BufferedReader(new InputStreamReader(in, encoding));
  }

  @Override
  public int read() throws IOException {
    refill();
    return ready.read();
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    refill();
    return ready.read(into, offset, length);
  }

  private void refill() throws IOException {
    int count = ready.available() > 0 ? 0 : reader.read(units, 0, units.length - 1);
    if (count > 0) {
      if (Character.isHighSurrogate(units[count - 1])) {
        count += Math.max(0, reader.read(units, count, 1));
      }
      ready = new ByteArrayInputStream(new String(units, 0, count).getBytes(UTF_8));
    }
  }
}
