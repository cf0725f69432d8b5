package dev.unspool.exchange.text;

import com.carrotsearch.hppc.IntArrayList;

/** A line as words between white space. */
final class Words {
  private final String line;
  private final IntArrayList bounds = new IntArrayList(24);

  Words(String line) {
    this.line = line;
    boolean isInWord = false;
    for (int at = 0; at <= line.length(); at++) {
      char unit = at < line.length() ? line.charAt(at) : ' ';
      if (isInWord == (unit == ' ' || unit == '\t')) {
        bounds.add(at);
        isInWord = !isInWord;
      }
    }
  }

  int count() {
    return bounds.size() / 2;
  }

  int start(int word) {
    return bounds.get(2 * word);
  }

  int end(int word) {
    return bounds.get(2 * word + 1);
  }

  String get(int word) {
    return line.substring(start(word), end(word));
  }

  /** With the space before it. perf pads each field to a width that tells which one it is. */
  int width(int word) {
    return end(word) - (word == 0 ? 0 : end(word - 1));
  }

  /** The first {@code count} words with the spaces between them. */
  String first(int count) {
    return count == 0 ? "" : line.substring(start(0), end(count - 1));
  }

  /** The rest of the line. */
  String from(int word) {
    return line.substring(start(word));
  }

  char last(int word) {
    return line.charAt(end(word) - 1);
  }

  /** -1 if it is no number. */
  long decimal(int word) {
    return Digits.decimal(line, start(word), end(word));
  }

  boolean isAddress(int word) {
    return Digits.endOfHex(line, start(word)) == end(word) && end(word) - start(word) <= 16;
  }
}
