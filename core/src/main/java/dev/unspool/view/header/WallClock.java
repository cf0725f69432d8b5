package dev.unspool.view.header;

import dev.unspool.base.Cursor;
import dev.unspool.base.Failure;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.Header;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;

/** One moment, in nanoseconds since 1970 and on the samples' clock, which gives each a date. */
public record WallClock(int clockId, long wall, long own) {
  private static final DateTimeFormatter FORMAT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSSSSS").withZone(ZoneId.systemDefault());

  public static WallClock of(Header header) {
    Cursor in = header.feature(Feature.CLOCK_DATA);
    if (in == null) {
      throw new Failure("the field 'tod' needs a recording made with a clock, as by -k monotonic");
    }
    return new WallClock(in.skip(4).s32(), in.u64(), in.u64());
  }

  /** A sample's time as a local date. A fine one has nanoseconds, another microseconds. */
  public String format(long time, boolean isFine) {
    String text = FORMAT.format(Instant.ofEpochSecond(0, wall + (time - own)));
    return isFine ? text : text.substring(0, text.length() - 3);
  }
}
