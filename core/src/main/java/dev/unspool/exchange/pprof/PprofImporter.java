package dev.unspool.exchange.pprof;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.exchange.Importer;
import dev.unspool.profile.AggregateBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** Reads pprof profiles, merged ones among them. */
public final class PprofImporter implements Importer {
  private static final int MAX_BYTES = Integer.MAX_VALUE - 8;

  /** The fields of a profile that hold messages or strings, and those that hold one number. */
  private static final int HOLD_BYTES = 0b0010_1000_0111_1110;

  private static final int HOLD_NUMBERS = 0b1111_0111_1000_0000;

  @Override
  public String name() {
    return "a pprof profile";
  }

  /** The format has no magic, but its fields are few, and text has no bytes as low as its tags. */
  @Override
  public boolean recognises(byte[] start) {
    int fields = 0;
    try {
      for (Cursor in = new Cursor(ByteBuffer.wrap(start)); in.hasRemaining(); fields++) {
        int tag = in.u8();
        int kinds =
            switch (tag & 7) {
              case ProtobufReader.NUMBER -> HOLD_NUMBERS;
              case ProtobufReader.BYTES -> HOLD_BYTES;
              default -> 0;
            };
        if ((kinds >>> (tag >>> 3) & 1) == 0) {
          return false;
        }
        long value = in.uleb();
        in.skip((tag & 7) == ProtobufReader.BYTES ? value : 0);
      }
    } catch (Malformed _) {
      // The preview, or a file that was cut, ends within a field.
    }
    return fields > 1 && hasControlByte(start);
  }

  private static boolean hasControlByte(byte[] bytes) {
    for (byte b : bytes) {
      if (b >= 0 && b < '\t') {
        return true;
      }
    }
    return false;
  }

  @Override
  public void read(InputStream in, AggregateBuilder into) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES);
    if (in.read() >= 0) {
      throw new Malformed("unpacked, the profile is over the limit of 2 GiB");
    }
    try {
      new PprofSamples(new PprofIndex(ByteBuffer.wrap(bytes)), into).readAll();
    } catch (Malformed problem) {
      throw new Malformed("as a pprof profile, " + problem.message());
    }
  }
}
