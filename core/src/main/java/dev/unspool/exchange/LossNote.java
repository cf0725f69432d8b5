package dev.unspool.exchange;

import dev.unspool.profile.Aggregate;

/**
 * Carries the number of lost samples in a format that has no place for it. Nothing is known of
 * their events, stacks or weights, so they go under this name with a weight of 0, which any reader
 * takes and which changes no total.
 */
public final class LossNote {
  private static final String START = "[lost: ";
  private static final String END = " samples]";

  private LossNote() {}

  public static String of(long samples) {
    return START + samples + END;
  }

  /** The title of a profile, with the note if it needs one. */
  public static String titleOf(Aggregate aggregate) {
    return aggregate.title()
        + (aggregate.lostSamples() == 0 ? "" : " " + of(aggregate.lostSamples()));
  }

  /** The number in a note; 0 for any other name. */
  public static long samplesIn(String name) {
    boolean isNote =
        name.startsWith(START)
            && name.endsWith(END)
            && name.length() > START.length() + END.length();
    String digits = isNote ? name.substring(START.length(), name.length() - END.length()) : "";
    return isNote && digits.matches("\\d{1,15}") ? Long.parseLong(digits) : 0;
  }
}
