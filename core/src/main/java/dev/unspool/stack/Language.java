package dev.unspool.stack;

import dev.unspool.base.Text;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A language whose frames are no addresses in a file. Each has a mapping above all that a process
 * can map, in which an address stands for one of the {@link LanguageFrames}. This is a stored
 * format: add at the end only.
 */
public enum Language {
  JAVA,
  PYTHON;

  public static final long MAPPING_SIZE = 1L << 32;

  /** A frame has so many addresses, and keeps its meaning when it is moved back into its call. */
  public static final int FRAME_SIZE = 4;

  private static final long FIRST_MAPPING = 1L << 56;

  private final String mappingName = "[" + name().toLowerCase(Locale.ROOT) + "]";

  /** As in {@code [java]}. */
  public String mappingName() {
    return mappingName;
  }

  public long mappingStart() {
    return FIRST_MAPPING + ordinal() * MAPPING_SIZE;
  }

  public long addressOf(int frame) {
    return mappingStart() + (long) frame * FRAME_SIZE + 1;
  }

  /** Whether an address stands for a frame of some language. */
  public static boolean isFrame(long address) {
    return address >>> 40 == FIRST_MAPPING >>> 40;
  }

  /** Whether a program or a library is Python's interpreter, to judge by its path. */
  public static boolean isPython(String path) {
    String name = Text.baseName(path);
    return name.startsWith("python") || name.startsWith("libpython");
  }

  public static int frameAt(long address) {
    return (int) (address % MAPPING_SIZE / FRAME_SIZE);
  }

  public static @Nullable Language mappedAs(String name) {
    for (Language language : values()) {
      if (language.mappingName.equals(name)) {
        return language;
      }
    }
    return null;
  }
}
