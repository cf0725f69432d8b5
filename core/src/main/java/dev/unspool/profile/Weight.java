package dev.unspool.profile;

/** Some samples. The sum of the squares of their periods tells how uncertain their weight is. */
public final class Weight {
  private long samples;
  private long period;
  private double squares;

  public void add(long count, long theirPeriod, double theirSquares) {
    samples += count;
    period += theirPeriod;
    squares += theirSquares;
  }

  public Weight copy() {
    Weight copy = new Weight();
    copy.add(samples, period, squares);
    return copy;
  }

  public long samples() {
    return samples;
  }

  public long period() {
    return period;
  }

  public double squares() {
    return squares;
  }
}
