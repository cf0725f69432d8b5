package dev.unspool.record.jit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.unspool.base.Trust;
import dev.unspool.linux.Descriptor;
import dev.unspool.linux.Proc;
import dev.unspool.linux.SystemError;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A process that was sampled in generated code, and the lines of its perf map so far. */
final class JitProcess {
  private static final int LARGEST_MAP = 256 << 20;

  /** A JVM gives no notice of its end, so it is asked again and again, less and less often. */
  private static final long FIRST_PAUSE_MILLIS = 250;

  private static final long LONGEST_PAUSE_MILLIS = 8000;

  private final int pid;
  private final int ownPid;
  private final CountDownLatch lastCall = new CountDownLatch(1);
  private final @Nullable Thread asker;

  // Guarded by this object's lock.
  private final LinkedHashSet<String> lines = new LinkedHashSet<>();
  private @Nullable Descriptor tmp;
  private int owner;
  private boolean ended;

  JitProcess(int pid, boolean asksJvm) {
    this.pid = pid;
    owner = Trust.ownerOf(Integer.toString(pid));
    String ids = Proc.status(pid, "NSpid");
    ownPid = ids.isEmpty() ? pid : Integer.parseInt(ids.substring(ids.lastIndexOf('\t') + 1));
    try {
      tmp = Descriptor.open("/proc/" + pid + "/root/tmp/"); // which outlives a container
    } catch (SystemError gone) {
      tmp = null;
    }
    HotSpot jvm = new HotSpot(pid, ownPid);
    asker =
        asksJvm && jvm.isRunning()
            ? Thread.ofPlatform().name("jvm map").daemon().start(() -> keepAsking(jvm))
            : null;
  }

  private void keepAsking(HotSpot jvm) {
    try {
      boolean isLast = false;
      for (long pause = FIRST_PAUSE_MILLIS; !isLast; pause += pause / 2) {
        pause = Math.min(pause, LONGEST_PAUSE_MILLIS);
        isLast = lastCall.await(pause, TimeUnit.MILLISECONDS);
        if (!jvm.writeMap()) {
          return;
        }
        readMap();
      }
    } catch (InterruptedException problem) {
      throw new IllegalStateException(problem);
    }
  }

  /** Has a JVM asked once more, if it is still there, and then no more. */
  void askLast() {
    lastCall.countDown();
  }

  void awaitAnswer(Duration patience) {
    try {
      if (asker != null) {
        var _ = asker.join(patience);
      }
    } catch (InterruptedException problem) {
      throw new IllegalStateException(problem);
    }
  }

  /** A JVM lists only the code that it has now, so lines are added up. The last one counts. */
  synchronized void readMap() {
    String folder = tmp == null ? "/tmp" : "/proc/self/fd/" + tmp.number();
    Path path = Path.of(folder, "perf-" + ownPid + ".map");
    int present = Trust.ownerOf(Integer.toString(pid)); // it may have dropped its privileges
    owner = present > 0 ? present : owner;
    // The process may be another user's, and must not have us copy whatever it links to.
    if (!ended
        && Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)
        && Trust.allowsLeftover(path, owner)) {
      String text = textOf(path);
      for (int start = 0, end; (end = text.indexOf('\n', start) + 1) > 0; start = end) {
        lines.addLast(text.substring(start, end));
      }
    }
  }

  private static String textOf(Path map) {
    try (InputStream in = Files.newInputStream(map, LinkOption.NOFOLLOW_LINKS)) {
      return new String(in.readNBytes(LARGEST_MAP), ISO_8859_1);
    } catch (IOException unreadable) {
      return "";
    }
  }

  /** Reads its map for the last time. */
  synchronized void end() {
    askLast();
    readMap();
    ended = true;
    if (tmp != null) {
      tmp.close();
      tmp = null;
    }
  }

  synchronized byte[] map() {
    return String.join("", lines).getBytes(ISO_8859_1);
  }
}
