package dev.unspool.elf;

/**
 * Where and when a binary was first seen: for a file, its mapping; for generated code, the start of
 * its process.
 *
 * @param earliest a bound on the time of day, in nanoseconds since 1970, as is {@code latest}
 */
public record Sighting(int pid, long earliest, long latest) {
  public static Sighting in(int pid) {
    return new Sighting(pid, Long.MIN_VALUE, Long.MAX_VALUE);
  }
}
