package dev.unspool.record.capture;

/**
 * What overload has cost, in the order in which it strikes.
 *
 * @param shortened samples whose dumps were cut down because unwinding fell behind
 * @param dropped samples that were thrown away because it fell further behind
 * @param overrun records that found the kernel's ring full
 * @param skipped samples that the kernel did not take, because its timer was late
 * @param throttled times that the kernel paused an event for firing too often
 */
public record Losses(long shortened, long dropped, long overrun, long skipped, long throttled) {
  /** The samples that are not in the recording. */
  public long samples() {
    return dropped + overrun + skipped;
  }
}
