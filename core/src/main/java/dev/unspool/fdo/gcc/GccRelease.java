package dev.unspool.fdo.gcc;

import dev.unspool.base.Text;
import dev.unspool.fdo.source.Dialect;
import dev.unspool.fdo.source.Dialect.Discriminator;
import java.nio.ByteBuffer;
import java.util.Set;

/** How a major release of GCC looks up functions and lines. */
public record GccRelease(int number) implements Dialect {
  private static final int FIRST_WITH_DISCRIMINATORS = 13;

  /** It packs discriminators, keeps the suffixes of early copies, and knows source files. */
  private static final int REWRITTEN = 16;

  /** Of the copies that are made after a profile has been read. */
  private static final Set<String> LATE_SUFFIXES =
      Set.of("isra", "constprop", "lto_priv", "part", "cold", "localalias");

  private static final String MARK = "GCC: (";

  /** The newest in a {@code .comment} section, as in "GCC: (Debian 12.2.0-14) 12.2.0"; or 0. */
  public static int newestIn(ByteBuffer section) {
    byte[] bytes = new byte[section.remaining()];
    section.get(bytes);
    int newest = 0;
    for (String comment : Text.decode(bytes).split("\0", -1)) {
      int release = 0;
      int at = comment.startsWith(MARK) ? comment.indexOf(") ") + 2 : comment.length();
      for (;
          at < comment.length() && release < 100 && Character.isDigit(comment.charAt(at));
          at++) {
        release = 10 * release + Character.digit(comment.charAt(at), 10);
      }
      newest = Math.max(newest, release);
    }
    return newest;
  }

  /** Each release reads only one. */
  int fileVersion() {
    return number <= 11 ? 1 : number < REWRITTEN ? 2 : 3;
  }

  /**
   * Older releases cut a name at its first dot, so the body of an OpenMP region shares the entry of
   * the function around it. Newer ones look up {@code f._omp_fn.0} and {@code f.Frame.actor} whole.
   */
  @Override
  public String name(String linkageName) {
    int dot = linkageName.indexOf('.', 1);
    while (dot > 0 && number >= REWRITTEN) {
      int next = linkageName.indexOf('.', dot + 1);
      if (LATE_SUFFIXES.contains(
          linkageName.substring(dot + 1, next < 0 ? linkageName.length() : next))) {
        break;
      }
      dot = next;
    }
    return dot > 0 ? linkageName.substring(0, dot) : linkageName;
  }

  @Override
  public boolean knowsFiles() {
    return number >= REWRITTEN;
  }

  @Override
  public boolean splitsFunctions() {
    return true;
  }

  @Override
  public boolean marksStatements() {
    return number >= REWRITTEN;
  }

  @Override
  public Discriminator decode(int encoded) {
    if (number >= REWRITTEN) {
      return new Discriminator(encoded & 0xff, Math.max(1, encoded >>> 8 & 0x7f), encoded >>> 15);
    }
    return new Discriminator(number >= FIRST_WITH_DISCRIMINATORS ? encoded & 0xffff : 0, 1, 0);
  }
}
