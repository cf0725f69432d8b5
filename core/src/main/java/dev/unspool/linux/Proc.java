package dev.unspool.linux;

import dev.unspool.base.Failure;
import dev.unspool.base.FileStat;
import dev.unspool.base.Text;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * The kernel's text files. One that is absent, forbidden or gone with its process reads as empty.
 */
public final class Proc {
  private static final int MAX_CPUS = 1 << 16;

  /** A sysctl gives nothing to a second read, so the first must take it all. */
  private static final int FIRST_READ = 4096;

  private Proc() {}

  public static byte[] bytes(String path, int limit) {
    try (FileInputStream in = new FileInputStream(path)) {
      byte[] bytes = new byte[Math.min(limit, FIRST_READ)];
      int size = 0;
      for (int got; size < limit && (got = in.read(bytes, size, bytes.length - size)) > 0; ) {
        size += got;
        if (size == bytes.length) {
          bytes = Arrays.copyOf(bytes, (int) Math.min(limit, 2L * size));
        }
      }
      return Arrays.copyOf(bytes, size);
    } catch (IOException unreadable) {
      return new byte[0];
    }
  }

  /** Without the newline at its end. */
  public static String text(String path) {
    String text = Text.decode(bytes(path, Integer.MAX_VALUE));
    return text.endsWith("\n") ? text.substring(0, text.length() - 1) : text;
  }

  public static List<String> lines(String path) {
    String text = text(path);
    return text.isEmpty() ? List.of() : Arrays.asList(text.split("\n", -1));
  }

  public static long number(String path, long byDefault) {
    try {
      return Long.parseLong(text(path));
    } catch (NumberFormatException absent) {
      return byDefault;
    }
  }

  /** A setting such as {@code kernel.perf_event_paranoid}, by the last part of its name. */
  public static long sysctl(String name, long byDefault) {
    return number("/proc/sys/kernel/" + name, byDefault);
  }

  /** The value in the first line that reads "name: value", or "" if there is none. */
  public static String field(String text, String name) {
    for (String line : text.split("\n", -1)) {
      int colon = line.indexOf(':');
      if (colon > 0 && line.substring(0, colon).strip().equals(name)) {
        return line.substring(colon + 1).strip();
      }
    }
    return "";
  }

  /** The text of a thread's status file. */
  public static String status(int tid) {
    return text("/proc/" + tid + "/status");
  }

  /** A field of it. */
  public static String status(int tid, String name) {
    return field(status(tid), name);
  }

  /** A set of signals or capabilities in the text of a status file, or 0 if there is none. */
  public static long mask(String status, String name) {
    String label = "\n" + name + ":\t";
    int at = status.indexOf(label) + label.length();
    return at < label.length() ? 0 : Long.parseUnsignedLong(status, at, at + 16, 16);
  }

  /**
   * The time of day at which a running process was forked, or a little before, in nanoseconds since
   * 1970. {@link Long#MIN_VALUE} if there is no such process.
   */
  public static long started(int pid) {
    long now = FileStat.now();
    String uptime = text("/proc/uptime");
    ProcessStat stat = ProcessStat.of(pid);
    if (stat == null || uptime.isEmpty()) {
      return Long.MIN_VALUE;
    }
    long hundredths = Long.parseLong(uptime.substring(0, uptime.indexOf(' ')).replace(".", ""));
    return now - ((hundredths + 1) * ProcessStat.TICK_NANOS - stat.startNanos());
  }

  /** A short extended attribute of a file; "" if it has none. */
  public static String attribute(String path, String name) {
    Libc.Block text = Libc.scratch();
    text.bytes().put(0, Text.encode(name + "\0" + path + "\0"));
    int half = text.bytes().capacity() / 2;
    int size =
        new Libc("getxattr")
            .call(text.address() + name.length() + 1, text.address(), text.address() + half, half);
    return size <= 0 ? "" : Text.terminated(text.bytes(), half, half + size);
  }

  /** The numbers in the text of a file such as a thread's {@code children}. */
  public static List<Integer> idsIn(String text) {
    List<Integer> ids = new ArrayList<>();
    for (String id : text.split(" ", -1)) {
      if (!id.isEmpty()) {
        ids.add(Integer.parseInt(id));
      }
    }
    return ids;
  }

  /** Where a link leads, such as that of a descriptor; "" if it cannot be read. */
  public static String link(String path) {
    try {
      return Files.readSymbolicLink(Path.of(path)).toString();
    } catch (IOException unreadable) {
      return "";
    }
  }

  public static boolean hasSeccompFilter() {
    return field(text("/proc/self/status"), "Seccomp").equals("2");
  }

  /** The names in a folder, sorted. */
  public static List<String> names(String folder) {
    String[] names = new File(folder).list();
    if (names == null) {
      return List.of();
    }
    Arrays.sort(names);
    return Arrays.asList(names);
  }

  public static List<Integer> processes() {
    return numbersIn("/proc");
  }

  public static List<Integer> threads(int pid) {
    return numbersIn("/proc/" + pid + "/task");
  }

  /** The processes that a thread has started and not yet waited for. */
  public static List<Integer> children(int tid) {
    return idsIn(text("/proc/" + tid + "/task/" + tid + "/children"));
  }

  /** The threads of a process and of all its descendants. */
  public static List<Integer> family(int pid) {
    List<Integer> all = new ArrayList<>(threads(pid));
    for (int i = 0; i < all.size(); i++) {
      children(all.get(i)).forEach(child -> all.addAll(threads(child)));
    }
    return all;
  }

  static List<Integer> numbersIn(String folder) {
    List<Integer> numbers = new ArrayList<>();
    for (String name : names(folder)) {
      if (Character.isDigit(name.charAt(0))) {
        numbers.add(Integer.parseInt(name));
      }
    }
    numbers.sort(null);
    return numbers;
  }

  public static BitSet onlineCpus() {
    BitSet cpus = cpus(text("/sys/devices/system/cpu/online"));
    if (cpus.isEmpty()) {
      cpus.set(0, Runtime.getRuntime().availableProcessors());
    }
    return cpus;
  }

  /** Parses a list such as {@code 0-3,8}. */
  public static BitSet cpus(String list) {
    BitSet cpus = new BitSet();
    try {
      for (String range : list.isEmpty() ? new String[0] : list.split(",", -1)) {
        int dash = range.indexOf('-');
        int first = Integer.parseInt(dash < 0 ? range : range.substring(0, dash));
        int last = Integer.parseInt(range.substring(dash + 1));
        if (last < first || last >= MAX_CPUS) {
          throw new NumberFormatException();
        }
        cpus.set(first, last + 1);
      }
    } catch (NumberFormatException _) {
      throw new Failure("'" + list + "' is not a list of CPUs such as 0-3,8");
    }
    return cpus;
  }
}
