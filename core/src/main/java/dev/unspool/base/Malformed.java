package dev.unspool.base;

/** Bytes that break their format's rules. A reader that can go on without them catches this. */
public class Malformed extends Failure {
  private static final long serialVersionUID = 1;

  public Malformed(String message) {
    super(message);
  }
}
