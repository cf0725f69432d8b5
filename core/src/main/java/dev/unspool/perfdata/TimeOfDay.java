package dev.unspool.perfdata;

import dev.unspool.base.Cursor;
import dev.unspool.base.FileStat;
import dev.unspool.linux.Proc;

/**
 * Bounds on the time of day of a record, in nanoseconds since 1970, to compare with those of files.
 * They are exact if the recording ties its clock to the calendar, which perf's do not by default.
 */
public final class TimeOfDay {
  /** How far the kernel's clock for samples is taken to have drifted from CLOCK_MONOTONIC. */
  private static final long DRIFT = 10_000_000_000L;

  private final Header header;
  private final long firstTime;

  /** {@code firstTime} is that of an early record. */
  public TimeOfDay(Header header, long firstTime) {
    this.header = header;
    this.firstTime = firstTime;
  }

  /** The file was written after its last sample, and a copy of it later still. */
  public long latest(long time) {
    FileStat file = header.file();
    if (time > 0 && word(Feature.CLOCK_DATA, 1) != 0) {
      return exact(time);
    }
    long from = time > 0 ? time : word(Feature.SAMPLE_TIME, 0);
    long rest = from == 0 ? 0 : Math.max(0, word(Feature.SAMPLE_TIME, 1) - from);
    return file == null ? Long.MAX_VALUE : file.modified() - rest;
  }

  /**
   * Two estimates, of which the earlier is safe. The file was created before its first record,
   * unless it is a copy. The samples' clock counts from the boot, unless that was an earlier one.
   */
  public long earliest(long time) {
    FileStat file = header.file();
    if (time <= 0) {
      return Long.MIN_VALUE;
    } else if (word(Feature.CLOCK_DATA, 1) != 0) {
      return exact(time);
    } else if (!Proc.text("/proc/sys/kernel/hostname").equals(header.text(Feature.HOSTNAME))) {
      return Long.MIN_VALUE;
    }
    long byBoot = FileStat.now() - System.nanoTime() + time;
    return Math.min(byBoot, file == null ? byBoot - DRIFT : file.created() + (time - firstTime));
  }

  private long exact(long time) {
    return word(Feature.CLOCK_DATA, 1) + (time - word(Feature.CLOCK_DATA, 2));
  }

  /** 0 if the recording does not have it. */
  private long word(int feature, int index) {
    Cursor in = header.feature(feature);
    return in == null || in.remaining() < 8 * (index + 1) ? 0 : in.skip(8L * index).u64();
  }
}
