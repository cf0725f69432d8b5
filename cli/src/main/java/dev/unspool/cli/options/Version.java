package dev.unspool.cli.options;

/** The release. A test holds it equal to the build's. */
public final class Version {
  public static final String NUMBER = "0.1.0";

  /** The perf whose layouts and files we follow where its versions differ. */
  private static final String PERF = "6.1";

  private Version() {}

  /** A program that calls us as perf may choose its options by the number. */
  public static String line() {
    return Boolean.getBoolean("unspool.perf")
        ? "perf version " + PERF + " (unspool " + NUMBER + ")"
        : "unspool version " + NUMBER;
  }
}
