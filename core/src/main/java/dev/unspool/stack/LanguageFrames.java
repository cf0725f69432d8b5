package dev.unspool.stack;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.unspool.base.PairIndex;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The distinct frames of Java and Python in one recording, by number. A recorder numbers them as it
 * meets them, and a reader is told those that its samples use. Threads may share it.
 */
public final class LanguageFrames {
  /** In the place of a number: there is no such frame, or no room for another. */
  public static final int NONE = -1;

  // A program can make up functions without end.
  private static final int MAX_FRAMES = 1 << 22;
  private static final long MAX_TEXT = 128 << 20;
  private static final int MAX_INLINING = 256;

  /**
   * A method or a function.
   *
   * @param file empty if it is unknown, as {@code line} is 0
   */
  public record Routine(String name, String file, int line) {}

  /**
   * A line of a routine.
   *
   * @param host the frame into which it is inlined, or {@link #NONE}
   */
  public record Level(int routine, int line, int host) {}

  private final IntObjectHashMap<Routine> routines = new IntObjectHashMap<>();
  private final IntObjectHashMap<Level> levels = new IntObjectHashMap<>();
  private final Map<String, Integer> routineNumbers = new HashMap<>();
  private final PairIndex frameNumbers = new PairIndex();
  private long text;

  public synchronized int numberOf(Routine routine) {
    String key = routine.name() + '\0' + routine.file() + '\0' + routine.line();
    Integer number = routineNumbers.get(key);
    if (number == null && text < MAX_TEXT) {
      number = routineNumbers.size();
      routineNumbers.put(key, number);
      routines.put(number, routine);
      text += key.length() + 64;
    }
    return number == null ? NONE : number;
  }

  /** The number of a {@link Level}. */
  public synchronized int numberOf(int routine, int line, int host) {
    long place = (long) host << 32 | Integer.toUnsignedLong(line);
    int number = frameNumbers.find(routine, place);
    if (number == NONE && routine != NONE && frameNumbers.size() < MAX_FRAMES) {
      number = frameNumbers.intern(routine, place);
      levels.put(number, new Level(routine, line, host));
    }
    return number;
  }

  public synchronized void define(int number, Routine routine) {
    routines.put(number, routine);
  }

  public synchronized void define(int number, Level level) {
    levels.put(number, level);
  }

  public synchronized @Nullable Routine routine(int number) {
    return routines.get(number);
  }

  public synchronized @Nullable Level level(int frame) {
    return levels.get(frame);
  }

  /** The innermost inlined function first; empty unless every level of the frame is known. */
  public synchronized List<SourceFrame> source(int frame) {
    List<SourceFrame> chain = new ArrayList<>();
    for (int at = frame; at != NONE; ) {
      Level level = levels.get(at);
      Routine routine = level == null ? null : routines.get(level.routine());
      if (level == null || routine == null || chain.size() == MAX_INLINING) {
        return List.of();
      }
      String file = routine.file().isEmpty() ? null : routine.file();
      Definition definition = file == null ? Definition.EXTERNAL : new Definition(file, 0);
      chain.add(new SourceFrame(routine.name(), file, level.line(), 0, routine.line(), definition));
      at = level.host();
    }
    return chain;
  }
}
