package dev.unspool.record.jit;

import dev.unspool.base.FileStat;
import dev.unspool.base.Trust;
import dev.unspool.linux.Descriptor;
import dev.unspool.linux.EventClock;
import dev.unspool.linux.Proc;
import dev.unspool.linux.SystemError;
import dev.unspool.perfdata.PerfMaps;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A process that has generated code, from its fork or exec to its end, and its perf map so far. */
final class JitProcess {
  /** A map is looked at the less often, the longer it has not grown. */
  private static final long SHORTEST_LOOK_NANOS = 1_000_000;

  private static final long LONGEST_LOOK_NANOS = 100_000_000;
  private static final int IDLE_TIME_PER_LOOK = 50;

  private final int pid;
  private final int ownPid;

  // Guarded by this object's lock.
  private final MapFollower map;
  private @Nullable Descriptor tmp;
  private int owner;
  private long lastGrowth = System.nanoTime();
  private long nextLook = lastGrowth;
  private boolean isExiting;
  private boolean isClosed;
  private long superseded = PerfMaps.NEVER;

  /**
   * Starts to follow a process.
   *
   * @param started its time of day
   * @param left by pid, what earlier processes have left in this machine's /tmp
   */
  JitProcess(int pid, long started, EventClock clock, Map<Integer, MapFollower.Position> left) {
    this.pid = pid;
    owner = Trust.ownerOf(Integer.toString(pid));
    String ids = Proc.status(pid, "NSpid");
    ownPid = ids.isEmpty() ? pid : Integer.parseInt(ids.substring(ids.lastIndexOf('\t') + 1));
    String folder = "/proc/" + pid + "/root/tmp/";
    FileStat theirs = FileStat.at(folder);
    FileStat ours = FileStat.at("/tmp");
    try {
      boolean isApart = theirs != null && (ours == null || !theirs.isSameFile(ours));
      tmp = isApart ? Descriptor.open(folder) : null; // which outlives a container
    } catch (SystemError gone) {
      tmp = null;
    }
    MapFollower.Position inherited = tmp == null ? left.get(ownPid) : null;
    map =
        new MapFollower(clock, started, inherited == null ? MapFollower.Position.START : inherited);
  }

  /** Looks at the map if that is due. Gives the {@link System#nanoTime} of the next look. */
  synchronized long poll() {
    long now = System.nanoTime();
    if (isExiting && Trust.ownerOf(Integer.toString(pid)) == Trust.NOBODY) {
      close();
    } else if (now >= nextLook) {
      readMap();
      long pause = (now - lastGrowth) / IDLE_TIME_PER_LOOK;
      nextLook = now + Math.clamp(pause, SHORTEST_LOOK_NANOS, LONGEST_LOOK_NANOS);
    }
    return nextLook;
  }

  synchronized void readMap() {
    String folder = tmp == null ? "/tmp" : "/proc/self/fd/" + tmp.number();
    String path = folder + "/perf-" + ownPid + ".map";
    if (!isClosed && map.look(path, () -> isTrusted(Path.of(path)))) {
      lastGrowth = System.nanoTime();
    }
  }

  /** The process may be another user's, and must not have us copy whatever it links to. */
  private boolean isTrusted(Path path) {
    int present = Trust.ownerOf(Integer.toString(pid)); // it may have dropped its privileges
    owner = present > 0 ? present : owner;
    return Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)
        && Trust.allowsLeftover(path, owner);
  }

  /** Its first thread has ended, which others may outlive. */
  synchronized void exits() {
    isExiting = true;
    readMap();
  }

  /**
   * From this time on another program has its pid. That finds in {@code left} what is not its own.
   */
  synchronized void supersede(long time, Map<Integer, MapFollower.Position> left) {
    if (superseded == PerfMaps.NEVER) {
      superseded = time;
      close();
      left.put(ownPid, map.positionAt(time));
    }
  }

  /** Reads its map for the last time. */
  synchronized void close() {
    readMap();
    isClosed = true;
    if (tmp != null) {
      tmp.close();
      tmp = null;
    }
  }

  synchronized boolean isClosed() {
    return isClosed;
  }

  /** Null if it has no lines yet, and may still write some. */
  synchronized PerfMaps.@Nullable Copy copy(String path) {
    readMap();
    PerfMaps.Copy copy = map.copy(path, superseded);
    boolean hasStaleMap = map.positionAt(Long.MAX_VALUE).offset() > 0;
    return copy.content().hasRemaining() || isExiting || isClosed || hasStaleMap ? copy : null;
  }
}
