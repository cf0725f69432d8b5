package dev.unspool.probe;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A function or a marker in a binary. One name may stand for several places: the overloads of a
 * function, or each use of a marker.
 *
 * @param point the function's name, or the marker's as PROVIDER:NAME
 */
public record Probe(Kind kind, String path, String point, List<Site> sites) {
  public enum Kind {
    /** At the entry of a function. */
    UPROBE,
    /** Where it returns to. */
    URETPROBE,
    /** At a marker of sys/sdt.h. */
    USDT;

    /** As in "uprobe:". */
    public String prefix() {
      return name().toLowerCase(Locale.ROOT) + ":";
    }

    /** The kind whose prefix stands at an index of a text, or null. */
    public static @Nullable Kind at(String text, int index) {
      for (Kind kind : values()) {
        if (text.startsWith(kind.prefix(), index)) {
          return kind;
        }
      }
      return null;
    }
  }

  /**
   * Both are offsets in the file.
   *
   * @param semaphore a counter that tells the program that its marker is watched, or 0
   */
  public record Site(long offset, long semaphore) {}
}
