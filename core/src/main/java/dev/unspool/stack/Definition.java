package dev.unspool.stack;

import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a function is defined, for when its name does not say which one it is: a static function,
 * or one whose name was stripped.
 */
public final class Definition {
  /** That of a function with external linkage, whose name no other in its binary has. */
  public static final Definition EXTERNAL = new Definition("", 0);

  private final long start;
  private final @Nullable Supplier<String> lookUp;
  private @Nullable String file; // at worst two threads read it

  public Definition(String file, long start) {
    this.file = file;
    this.start = start;
    lookUp = null;
  }

  /**
   * The file is looked up when it is asked for, since that may mean inflating the line tables.
   * Equal suppliers give equal files.
   */
  public Definition(Supplier<String> lookUp) {
    this.lookUp = lookUp;
    start = 0;
  }

  /** Its source file; empty if unknown. */
  public String file() {
    String known = file;
    if (known == null) {
      known = Objects.requireNonNull(lookUp).get();
      file = known;
    }
    return known;
  }

  /** Its first address, where no debug information describes it; else 0. */
  public long start() {
    return start;
  }

  public boolean isExternal() {
    return start == 0 && lookUp == null && file().isEmpty();
  }

  /** Equal only for definitions in one file, though not for all of those. It reads nothing. */
  public Object fileKey() {
    return lookUp == null ? file() : lookUp;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Definition place && start == place.start && file().equals(place.file());
  }

  @Override
  public int hashCode() {
    return 31 * file().hashCode() + Long.hashCode(start);
  }
}
