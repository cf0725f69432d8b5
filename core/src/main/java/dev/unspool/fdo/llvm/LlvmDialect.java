package dev.unspool.fdo.llvm;

import dev.unspool.fdo.source.Dialect;
import dev.unspool.fdo.source.Dialect.Discriminator;
import java.util.List;

/**
 * How LLVM looks up functions and lines.
 *
 * @param isFlowSensitive such a build looks up whole discriminators
 */
record LlvmDialect(boolean isFlowSensitive) implements Dialect {
  private static final List<String> COPY_SUFFIXES =
      List.of(".llvm.", ".part.", ".__part.", ".cold", ".isra.", ".constprop.");

  @Override
  public String name(String linkageName) {
    String name = linkageName;
    for (String suffix : COPY_SUFFIXES) {
      int at = name.indexOf(suffix);
      name = at > 0 ? name.substring(0, at) : name;
    }
    return name.replace('\n', ' ');
  }

  @Override
  public boolean knowsFiles() {
    return false;
  }

  @Override
  public boolean splitsFunctions() {
    return false;
  }

  @Override
  public boolean marksStatements() {
    return false;
  }

  /** Clang packs three numbers into one, lowest first: the base, the factor and an unused copy. */
  @Override
  public Discriminator decode(int encoded) {
    if (isFlowSensitive) {
      return new Discriminator(encoded, 1, 0);
    }
    int baseWidth = (encoded & 1) != 0 ? 1 : (encoded & 0x40) != 0 ? 14 : 7;
    return new Discriminator(
        lowestPart(encoded), Math.max(1, lowestPart(encoded >>> baseWidth)), 0);
  }

  private static int lowestPart(int encoded) {
    if ((encoded & 1) != 0) {
      return 0;
    }
    int bits = encoded >>> 1;
    return (bits & 0x1f) | ((bits & 0x20) == 0 ? 0 : bits >>> 1 & 0xfe0);
  }
}
