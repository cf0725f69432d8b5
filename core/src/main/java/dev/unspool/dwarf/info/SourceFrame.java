package dev.unspool.dwarf.info;

import org.jspecify.annotations.Nullable;

/**
 * One level of an inline chain. A number that is unknown is 0.
 *
 * @param function the linkage name if there is one, else the plain name; null if unknown
 * @param line of the address itself in the innermost frame, and of the call in the others
 * @param functionLine where the function is declared
 */
public record SourceFrame(
    @Nullable String function,
    @Nullable String file,
    int line,
    int discriminator,
    int functionLine) {
  public static final SourceFrame UNKNOWN = new SourceFrame(null, null, 0, 0, 0);

  public SourceFrame called(String name) {
    return new SourceFrame(name, file, line, discriminator, functionLine);
  }
}
