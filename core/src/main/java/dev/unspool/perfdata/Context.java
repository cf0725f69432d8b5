package dev.unspool.perfdata;

/** Entries of a call chain that are no addresses, but say whose addresses follow. */
public final class Context {
  public static final long KERNEL = -128;
  public static final long USER = -512;

  /** Followed by a cookie: the user part comes in a later record. */
  static final long USER_DEFERRED = -640;

  private static final long LOWEST = -4095;

  private Context() {}

  public static boolean isMarker(long entry) {
    return entry < 0 && entry >= LOWEST;
  }
}
