package dev.unspool.base;

/** How many cores the reading of one recording may keep busy. */
public final class Cores {
  private static volatile int most = Integer.MAX_VALUE;

  private Cores() {}

  public static int count() {
    return Math.min(most, Runtime.getRuntime().availableProcessors());
  }

  /** For a program that reads several recordings at once, and shares out the cores itself. */
  public static void limit(int cores) {
    most = cores;
  }
}
