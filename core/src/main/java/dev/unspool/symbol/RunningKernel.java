package dev.unspool.symbol;

import dev.unspool.base.DiskCache;
import dev.unspool.base.FileTree;
import dev.unspool.base.MappedFile;
import dev.unspool.base.Text;
import dev.unspool.base.TreePath;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code /proc/kallsyms} in parts, and through a cache. The kernel formats the list anew for
 * each reader, which takes as long as all the rest of a short run. It lists its own code, then its
 * data, and last the modules.
 *
 * @param root what precedes {@code /proc} and {@code /sys}
 */
record RunningKernel(String root, DiskCache cache) {
  /** The kernel gives whole lines, at most a page of them at a time. */
  private static final int PAGE = 4096;

  private static final int USUAL_SIZE = 6 << 20;
  private static final int MAX_SIZE = 1 << 28;

  /** The kernel's own code, which is the same until the next boot. Null if it is kept from us. */
  @Nullable KernelCode code() {
    try (InputStream list = new FileInputStream(listPath())) {
      byte[] first = firstPage(list);
      if (isHidden(first)) {
        return null;
      }
      String source = source(first);
      MappedFile text = cache.get(name("code"), source, FileTree.LOCAL);
      if (text == null) {
        text = MappedFile.of(readCode(list, first));
        cache.put(name("code"), source, text);
      }
      return new KernelCode(whole(text));
    } catch (IOException unreadable) {
      return null;
    }
  }

  /** The symbols of the modules that are loaded now. Those of BPF programs may be out of date. */
  Kallsyms modules() {
    try (InputStream list = new FileInputStream(listPath())) {
      // Each load and each removal of a module is an event, and the kernel counts those.
      String events = read("/sys/kernel/uevent_seqnum");
      byte[] first = firstPage(list);
      String source = events + source(first);
      MappedFile text = cache.get(name("modules"), source, FileTree.LOCAL);
      if (text == null) {
        text = MappedFile.of(readModules(list, first));
        cache.put(name("modules"), source, text);
      }
      return new Kallsyms(TextTable.of(whole(text)));
    } catch (IOException uncounted) {
      return new Kallsyms(TextTable.read(TreePath.local(listPath())));
    }
  }

  /** It has addresses, so a user from whom the kernel now hides them gets none from the cache. */
  private String source(byte[] firstPage) throws IOException {
    return boot() + Text.decode(firstPage);
  }

  /** Machines may share a home folder. */
  private String name(String part) throws IOException {
    return "kallsyms-" + Integer.toHexString(boot().hashCode()) + "." + part;
  }

  private String boot() throws IOException {
    return read("/proc/sys/kernel/random/boot_id");
  }

  private String listPath() {
    return root + "/proc/kallsyms";
  }

  private String read(String path) throws IOException {
    try (InputStream in = new FileInputStream(root + path)) {
      return Text.decode(firstPage(in));
    }
  }

  private static byte[] firstPage(InputStream in) throws IOException {
    byte[] page = new byte[PAGE];
    return Arrays.copyOf(page, Math.max(0, in.read(page)));
  }

  private static ByteBuffer whole(MappedFile file) {
    return file.window(0, file.size(), ByteOrder.nativeOrder());
  }

  private static ByteBuffer readModules(InputStream list, byte[] first) throws IOException {
    byte[] all =
        new SequenceInputStream(new ByteArrayInputStream(first), list).readNBytes(MAX_SIZE);
    return ByteBuffer.wrap(all).position(endOfOwn(all, all.length));
  }

  /**
   * It may end early. That costs only time, since the whole list is asked for what lies past it.
   */
  private static ByteBuffer readCode(InputStream list, byte[] first) throws IOException {
    byte[] bytes = Arrays.copyOf(first, USUAL_SIZE);
    int end = first.length;
    boolean wasCode = false;
    for (int count = end; count > 0 && end < MAX_SIZE; end += count) {
      int lines = startOfLine(bytes, end);
      boolean isCode = isCode(bytes, startOfLine(bytes, lines - 1));
      if (endsModuleLine(bytes, lines) || (wasCode && !isCode)) {
        break;
      }
      wasCode = isCode;
      bytes = end + PAGE <= bytes.length ? bytes : Arrays.copyOf(bytes, 2 * bytes.length);
      count = Math.max(0, list.read(bytes, end, PAGE));
    }
    return ByteBuffer.wrap(bytes, 0, endOfOwn(bytes, end));
  }

  /** Where the whole lines end that belong to no module. */
  private static int endOfOwn(byte[] bytes, int limit) {
    int end = startOfLine(bytes, limit);
    while (endsModuleLine(bytes, end)) {
      end = startOfLine(bytes, end - 1);
    }
    return end;
  }

  private static int startOfLine(byte[] bytes, int within) {
    int start = Math.max(0, within);
    while (start > 0 && bytes[start - 1] != '\n') {
      start--;
    }
    return start;
  }

  private static boolean endsModuleLine(byte[] bytes, int end) {
    return end > 1 && bytes[end - 2] == ']';
  }

  private static boolean isCode(byte[] bytes, int line) {
    int blank = line;
    while (blank < bytes.length - 2 && bytes[blank] > ' ') {
      blank++;
    }
    int type = bytes[blank + 1] | 0x20;
    return type == 't' || type == 'w';
  }

  /** The very first symbol may well be at 0, but not a whole page of them. */
  private static boolean isHidden(byte[] page) {
    int last = startOfLine(page, startOfLine(page, page.length) - 1);
    return TextTable.of(ByteBuffer.wrap(page, last, page.length - last)).hex() == 0;
  }
}
