package dev.unspool.dwarf.info;

/**
 * Where a function is defined, for when its name does not say which one it is: a static function,
 * or one whose name was stripped.
 *
 * @param file its source file; empty if unknown
 * @param start its first address, where no debug information describes it; else 0
 */
public record Definition(String file, long start) {
  /** That of a function with external linkage, whose name no other in its binary has. */
  public static final Definition EXTERNAL = new Definition("", 0);

  public boolean isExternal() {
    return file.isEmpty() && start == 0;
  }
}
