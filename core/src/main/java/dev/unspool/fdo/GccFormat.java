package dev.unspool.fdo;

import dev.unspool.base.Text;
import dev.unspool.fdo.Instance.Line;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The {@code .afdo} file for {@code gcc -fauto-profile}. Each release reads only one version. */
final class GccFormat implements Dialect {
  private static final int MAGIC = 0x67636461;
  private static final int SUMMARY = 0xa8000000;
  private static final int NAMES = 0xaa000000;
  private static final int FUNCTIONS = 0xac000000;
  private static final int MODULES = 0xae000000;
  private static final int WORKING_SET = 0xaf000000;
  private static final int WORKING_SET_ROWS = 128;
  private static final int CALL_TARGET = 7;
  private static final int NO_FILE = -1;
  private static final int MILLION = 1_000_000;
  private static final int[] CUTOFFS = {
    10000, 100000, 200000, 300000, 400000, 500000, 600000, 700000, 800000, 900000, 950000, 990000,
    999000, 999900, 999990, 999999
  };
  private static final int FIRST_WITH_DISCRIMINATORS = 13;
  private static final String MARK = "GCC: (";

  private final int release;
  private final int version;
  private final Map<String, Integer> names = new LinkedHashMap<>();
  private final List<Long> lineCounts = new ArrayList<>();

  GccFormat(int release) {
    this.release = release;
    version = release <= 11 ? 1 : release <= 15 ? 2 : 3;
  }

  /**
   * The newest GCC that left its mark in a program, as in "GCC: (Debian 12.2.0-14) 12.2.0"; or 0.
   */
  static int releaseOf(Program program) {
    ByteBuffer section = program.image.file().bytes(".comment");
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

  @Override
  public String name(String linkageName) {
    int suffix = linkageName.indexOf('.');
    return suffix > 0 ? linkageName.substring(0, suffix) : linkageName;
  }

  @Override
  public int discriminator(int encoded) {
    return release >= FIRST_WITH_DISCRIMINATORS ? encoded & 0xffff : 0;
  }

  byte[] encode(Collection<Instance> functions) {
    number(""); // GCC takes the number 0 for no name
    Words bodies = new Words().word(functions.size());
    for (Instance function : functions) {
      bodies.counter(function.head);
      if (version >= 3) {
        bodies.counter(0); // when it first ran
      }
      putInstance(function, bodies);
    }
    Words out = new Words().word(MAGIC).word(version).word(0);
    if (version >= 3) {
      putSummary(functions, out);
    }
    out.section(NAMES, nameTable()).section(FUNCTIONS, bodies).word(MODULES).word(0).word(0);
    Words unread = new Words();
    for (int row = 0; row < WORKING_SET_ROWS; row++) {
      unread.word(0).counter(0);
    }
    return out.section(WORKING_SET, unread).toByteArray();
  }

  private void putInstance(Instance instance, Words out) {
    int calls = 0;
    for (Map<String, Instance> callees : instance.inlined.values()) {
      calls += callees.size();
    }
    out.word(number(instance.name)).word(instance.lines.size()).word(calls);
    for (Map.Entry<Long, Line> entry : instance.lines.entrySet()) {
      Line line = entry.getValue();
      lineCounts.add(line.count);
      out.word(location(entry.getKey())).word(line.callees.size()).counter(line.count);
      for (Map.Entry<String, Long> callee : line.callees.entrySet()) {
        out.word(CALL_TARGET).counter(number(callee.getKey())).counter(callee.getValue());
      }
    }
    for (Map.Entry<Long, Map<String, Instance>> site : instance.inlined.entrySet()) {
      for (Instance callee : site.getValue().values()) {
        putInstance(callee, out.word(location(site.getKey())));
      }
    }
  }

  private static int location(long position) {
    return Instance.lineOffset(position) << 16 | (int) Instance.discriminator(position);
  }

  private int number(String name) {
    Integer known = names.putIfAbsent(name, names.size());
    return known != null ? known : names.size() - 1;
  }

  private Words nameTable() {
    Words out = new Words();
    if (version >= 3) {
      out.word(0); // source files
    }
    out.word(names.size());
    for (String name : names.keySet()) {
      byte[] text = Text.encode(name);
      int size = version == 1 ? (text.length + Integer.BYTES) & -Integer.BYTES : text.length + 1;
      out.word(version == 1 ? size / Integer.BYTES : size).writeBytes(text);
      out.writeBytes(new byte[size - text.length]);
      if (version >= 3) {
        out.word(NO_FILE);
      }
    }
    return out;
  }

  /**
   * For each share of the total: how many of the highest counts reach it, and the lowest of them.
   */
  private void putSummary(Collection<Instance> functions, Words out) {
    lineCounts.sort(Collections.reverseOrder());
    long total = 0;
    for (long count : lineCounts) {
      total += count;
    }
    long highestHead = 0;
    for (Instance function : functions) {
      highestHead = Math.max(highestHead, function.head);
    }
    out.word(SUMMARY).counter(total).counter(lineCounts.getFirst()).counter(highestHead);
    out.counter(lineCounts.size()).counter(functions.size()).counter(CUTOFFS.length);
    int taken = 0;
    long sum = 0;
    for (int cutoff : CUTOFFS) {
      while (sum < (double) total * cutoff / MILLION) {
        sum += lineCounts.get(taken++);
      }
      out.word(cutoff).counter(lineCounts.get(taken - 1)).counter(taken);
    }
  }

  /** The file's numbers, in little-endian order. */
  private final class Words extends ByteArrayOutputStream {
    Words word(int value) {
      for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
        write(value >>> shift);
      }
      return this;
    }

    Words counter(long value) {
      return word((int) value).word((int) (value >>> Integer.SIZE));
    }

    Words section(int tag, Words content) {
      word(tag).word(version == 1 ? content.size() / Integer.BYTES : content.size());
      writeBytes(content.toByteArray());
      return this;
    }
  }
}
