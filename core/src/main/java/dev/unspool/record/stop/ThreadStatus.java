package dev.unspool.record.stop;

import org.jspecify.annotations.Nullable;

/**
 * What /proc/TID/status says of a thread.
 *
 * @param name with the kernel's escapes, and a character for each byte
 * @param tracer 0 if it has none
 * @param codeKilobytes changes when its process maps or unmaps code
 * @param voluntary the times that it has left a CPU to wait
 * @param involuntary the times that it was made to leave one
 */
record ThreadStatus(
    String name,
    char state,
    int tracer,
    long codeKilobytes,
    int threads,
    SignalState signals,
    boolean mayGainPrivileges,
    long voluntary,
    long involuntary) {

  /** Null for the empty text of a thread that is gone. */
  static @Nullable ThreadStatus parse(String text) {
    int state = text.indexOf("\nState:\t");
    if (state < 0) {
      return null;
    }
    Fields fields = new Fields(text);
    return new ThreadStatus(
        text.substring(0, state),
        text.charAt(state + "\nState:\t".length()),
        (int) fields.number("\nTracerPid:"),
        fields.number("\nVmExe:") + fields.number("\nVmLib:"),
        (int) fields.number("\nThreads:"),
        SignalState.in(text, fields.at),
        fields.number("\nNoNewPrivs:") == 0,
        fields.number("\nvoluntary_ctxt_switches:"),
        fields.number("\nnonvoluntary_ctxt_switches:"));
  }

  /** Finds fields in the order of the file, so that its text is gone through once. */
  private static final class Fields {
    private final String text;
    private int at;

    Fields(String text) {
      this.text = text;
    }

    long number(String label) {
      int found = text.indexOf(label, at);
      long number = 0;
      for (at = found < 0 ? at : found + label.length();
          found >= 0 && at < text.length() && text.charAt(at) != '\n';
          at++) {
        number = Character.isDigit(text.charAt(at)) ? 10 * number + text.charAt(at) - '0' : number;
      }
      return number;
    }
  }

  boolean isRunnable() {
    return state == 'R';
  }

  boolean isAsleep() {
    return state == 'S' || state == 'D' || state == 'T';
  }

  boolean isDead() {
    return state == 'Z' || state == 'X';
  }

  long departures() {
    return voluntary + involuntary;
  }
}
