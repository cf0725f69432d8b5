package dev.unspool.fdo.source;

/**
 * What a profile knows a function by.
 *
 * @param file the base name of a static function's source; empty if the name is all that counts
 */
public record FunctionName(String symbol, String file) implements Comparable<FunctionName> {
  public FunctionName(String symbol) {
    this(symbol, "");
  }

  @Override
  public int compareTo(FunctionName other) {
    int order = symbol.compareTo(other.symbol);
    return order != 0 ? order : file.compareTo(other.file);
  }
}
