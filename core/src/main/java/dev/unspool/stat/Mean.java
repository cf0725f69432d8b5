package dev.unspool.stat;

/** The mean of some measurements and its standard error, by Welford's method. */
final class Mean {
  private int count;
  private double mean;
  private double squares;

  void add(double value) {
    double before = value - mean;
    mean += before / ++count;
    squares += before * (value - mean);
  }

  double value() {
    return mean;
  }

  double error() {
    return count < 2 ? 0 : Math.sqrt(squares / (count - 1) / count);
  }

  double percentError() {
    return mean == 0 ? 0 : 100 * error() / mean;
  }
}
