package dev.unspool.fdo.source;

/**
 * A place in a function.
 *
 * @param offset the distance from its first line, or the number of a pseudo-probe
 */
public record Position(int offset, int discriminator) implements Comparable<Position> {
  @Override
  public int compareTo(Position other) {
    int order = Integer.compareUnsigned(offset, other.offset);
    return order != 0 ? order : Integer.compareUnsigned(discriminator, other.discriminator);
  }
}
