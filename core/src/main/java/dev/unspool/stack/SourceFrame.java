package dev.unspool.stack;

import org.jspecify.annotations.Nullable;

/**
 * One level of an inline chain. A number that is unknown is 0.
 *
 * @param function the linkage name if there is one, else the plain name; null if unknown
 * @param line of the address itself in the innermost frame, and of the call in the others
 * @param functionLine where the function is declared
 * @param definition null if unknown
 */
public record SourceFrame(
    @Nullable String function,
    @Nullable String file,
    int line,
    int discriminator,
    int functionLine,
    @Nullable Definition definition) {
  public static final SourceFrame UNKNOWN = new SourceFrame(null, null, 0, 0, 0);

  public SourceFrame(
      @Nullable String function,
      @Nullable String file,
      int line,
      int discriminator,
      int functionLine) {
    this(function, file, line, discriminator, functionLine, null);
  }

  public SourceFrame called(@Nullable String name) {
    return new SourceFrame(name, file, line, discriminator, functionLine, definition);
  }

  public SourceFrame definedAt(@Nullable Definition place) {
    return new SourceFrame(function, file, line, discriminator, functionLine, place);
  }

  public SourceFrame startingAt(int otherFunctionLine) {
    return new SourceFrame(function, file, line, discriminator, otherFunctionLine, definition);
  }

  /** The same function at another place in the source. */
  public SourceFrame at(@Nullable String otherFile, int otherLine) {
    return new SourceFrame(function, otherFile, otherLine, 0, functionLine, definition);
  }

  /** The first address of its function; 0 unless its {@link Definition} has one. */
  public long functionStart() {
    return definition == null ? 0 : definition.start();
  }
}
