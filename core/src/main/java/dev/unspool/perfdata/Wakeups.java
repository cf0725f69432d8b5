package dev.unspool.perfdata;

import dev.unspool.perfdata.trace.Tracepoint;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the samples of {@code sched:sched_waking}, which a thread or an interrupt causes as it
 * wakes another thread.
 */
public final class Wakeups {
  public static final String TRACEPOINT = "sched:sched_waking";

  /** Every tracepoint has its flags here. */
  private static final int FLAGS_AT = 2;

  /** A hard interrupt, a soft one or an NMI is being served. */
  private static final int IN_INTERRUPT = 0x08 | 0x10 | 0x40;

  private final int wokenAt;

  private Wakeups(int wokenAt) {
    this.wokenAt = wokenAt;
  }

  /** Null for any other tracepoint. */
  public static @Nullable Wakeups of(@Nullable Tracepoint format) {
    return format != null && format.name().equals(TRACEPOINT) && format.offsetOf("pid") > 0
        ? new Wakeups(format.offsetOf("pid"))
        : null;
  }

  /** The id of the thread that is woken; 0 if the sample is too short to have one. */
  public int woken(ByteBuffer raw) {
    return raw.limit() - Integer.BYTES < wokenAt ? 0 : raw.getInt(wokenAt);
  }

  /** Then the sample's thread and user stack are only what happened to be running. */
  public static boolean isByInterrupt(ByteBuffer raw) {
    return raw.limit() > FLAGS_AT && (raw.get(FLAGS_AT) & IN_INTERRUPT) != 0;
  }
}
