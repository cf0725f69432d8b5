package dev.unspool.exchange.text;

import dev.unspool.profile.AggregateBuilder;

/** Lines that mean nothing to a reader, such as a title. They make one warning. */
final class Skipped {
  private long count;
  private int firstNumber;
  private String first = "";

  void add(int number, String line) {
    if (count++ == 0 || number < firstNumber) {
      firstNumber = number;
      first = line;
    }
  }

  /** {@code what} they are, as in "no stack". */
  void tell(AggregateBuilder builder, String what) {
    if (count > 0) {
      String more = count == 1 ? "" : ", like " + (count - 1) + " more";
      builder.warn(
          PastedText.place(firstNumber, first) + " is " + what + " and was passed over" + more);
    }
  }
}
