package dev.unspool.record.jit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.unspool.base.FileStat;
import dev.unspool.base.Text;
import dev.unspool.linux.EventClock;
import dev.unspool.perfdata.PerfMaps;
import dev.unspool.perfdata.PerfMaps.Growth;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.StringTokenizer;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/**
 * Reads a perf map as it grows, and notes between which two looks each line came.
 *
 * <p>Most runtimes append a line when they place code. A JVM writes the whole file anew, and
 * another runtime may keep its lines in a buffer. Then a line can be of any time since the write
 * before.
 */
final class MapFollower {
  private static final int LARGEST_MAP = 256 << 20;
  private static final int TAIL = 256;

  /** We hear of an exec only some time after it, and may have read on meanwhile. */
  private static final int POSITIONS_KEPT = 2000;

  /** How far a file has been read. If it still has {@code tail} there, it has only grown since. */
  record Position(long offset, String tail, long modified) {
    static final Position START = new Position(0, "", 0);

    /** The end of a file as it is now. */
    static Position atEndOf(String path, FileStat file) {
      long from = Math.max(0, file.size() - TAIL);
      return new Position(file.size(), read(path, from, file.size()), file.modified());
    }
  }

  private record Code(long end, String line) {}

  private final EventClock clock;
  private final long started;
  private final StringBuilder text = new StringBuilder();
  private final List<Growth> growth = new ArrayList<>();
  private final TreeMap<Long, Code> intact = new TreeMap<>(); // what no later line has overlapped
  private final TreeMap<Long, Position> recent = new TreeMap<>(); // by when it had been reached
  private Position position;
  private String unfinishedLine = "";
  private boolean isBuffered;
  private long lastLook;
  private long lastWrite;

  /**
   * Follows the map of a process that started at a time of day.
   *
   * @param inherited the end of what an earlier holder of the pid has left in the file
   */
  MapFollower(EventClock clock, long started, Position inherited) {
    this.clock = clock;
    this.started = started;
    position = inherited;
    recent.put(0L, inherited);
  }

  /** How far the file had been written at a time, as far as we know for certain. */
  Position positionAt(long time) {
    Map.Entry<Long, Position> known = recent.floorEntry(time);
    return known == null ? Position.START : known.getValue();
  }

  /** Takes what is new in the file, if {@code isTrusted}. True if there was something. */
  boolean look(String path, BooleanSupplier isTrusted) {
    long now = clock.now();
    FileStat file = FileStat.at(path, NOFOLLOW_LINKS);
    boolean isNew =
        file != null
            && (file.size() != position.offset() || file.modified() != position.modified())
            && isTrusted.getAsBoolean();
    if (file != null && isNew) {
      long by = Math.min(clock.now(), clock.timeOf(file.modified() + FileStat.TICK));
      if (file.modified() + 2 * FileStat.TICK < started) {
        position = Position.atEndOf(path, file);
      } else {
        take(path, file, by);
        lastWrite = now;
      }
      recent.put(Math.max(by, recent.lastKey()), position);
      if (recent.size() > POSITIONS_KEPT) {
        recent.pollFirstEntry();
      }
    }
    lastLook = now;
    return isNew;
  }

  private void take(String path, FileStat file, long by) {
    long from = position.offset() - position.tail().length();
    String found = file.size() > position.offset() ? read(path, from, file.size()) : "";
    boolean hasGrown = !found.isEmpty() && found.startsWith(position.tail());
    if (!hasGrown) {
      from = 0;
      found = read(path, from, file.size());
    }
    String added = hasGrown ? unfinishedLine + found.substring(position.tail().length()) : found;
    String tail = found.substring(Math.max(0, found.length() - TAIL));
    position = new Position(from + found.length(), tail, file.modified());
    int start = 0;
    int before = text.length();
    for (int end; (end = added.indexOf('\n', start) + 1) > 0; start = end) {
      add(added.substring(start, end));
    }
    unfinishedLine = added.substring(start);
    isBuffered |= !unfinishedLine.isEmpty();
    if (text.length() > before) {
      long after = growth.isEmpty() ? 0 : hasGrown && !isBuffered ? lastLook : lastWrite;
      growth.add(new Growth(after, Math.max(after, by), text.length()));
    }
  }

  /** A line that only repeats what still holds is left out. */
  private void add(String line) {
    long start;
    long end;
    try {
      StringTokenizer words = new StringTokenizer(line);
      start = hex(words.nextToken());
      end = start + Math.max(1, hex(words.nextToken()));
    } catch (NumberFormatException | NoSuchElementException rubbish) {
      return;
    }
    Map.Entry<Long, Code> below = intact.floorEntry(start);
    if (end > start
        && text.length() + line.length() <= LARGEST_MAP
        && (below == null || !below.getValue().line().equals(line))) {
      intact
          .subMap(below != null && below.getValue().end() > start ? below.getKey() : start, end)
          .clear();
      intact.put(start, new Code(end, line));
      text.append(line);
    }
  }

  private static long hex(String word) {
    return Long.parseUnsignedLong(word, word.startsWith("0x") ? 2 : 0, word.length(), 16);
  }

  private static String read(String path, long from, long to) {
    try (SeekableByteChannel in = Files.newByteChannel(Text.path(path), NOFOLLOW_LINKS)) {
      int size = (int) Math.min(LARGEST_MAP, to - from);
      return new String(Channels.newInputStream(in.position(from)).readNBytes(size), ISO_8859_1);
    } catch (IOException unreadable) {
      return "";
    }
  }

  /** Without the lines that a successor may have written, from the time {@code ended} on. */
  PerfMaps.Copy copy(String path, long ended) {
    List<Growth> own = new ArrayList<>(growth);
    own.removeIf(lines -> lines.by() > ended);
    String lines = text.substring(0, own.isEmpty() ? 0 : own.getLast().end());
    return new PerfMaps.Copy(path, ended, own, ByteBuffer.wrap(lines.getBytes(ISO_8859_1)));
  }
}
