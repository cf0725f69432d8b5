package dev.unspool.fdo;

import java.util.Map;
import java.util.TreeMap;

/**
 * The counts of a function by source position, or those of one place where it was inlined. A
 * position is the distance from the function's first line, and then a discriminator.
 */
final class Instance {
  static final class Line {
    long count;
    final Map<String, Long> callees = new TreeMap<>();

    void addCalls(String callee, long calls) {
      callees.put(callee, callees.getOrDefault(callee, 0L) + calls);
    }
  }

  final String name;
  final Map<Long, Line> lines = new TreeMap<>();
  final Map<Long, Map<String, Instance>> inlined = new TreeMap<>();

  /** The bytes of code that ran, in it and in what is inlined into it. */
  long total;

  /** How often it was called. */
  long head;

  Instance(String name) {
    this.name = name;
  }

  static long position(int lineOffset, int discriminator) {
    return (lineOffset & 0xffffL) << 32 | Integer.toUnsignedLong(discriminator);
  }

  static int lineOffset(long position) {
    return (int) (position >>> 32);
  }

  static long discriminator(long position) {
    return position & 0xffffffffL;
  }

  static Instance in(Map<String, Instance> instances, String name) {
    Instance instance = instances.get(name);
    if (instance == null) {
      instance = new Instance(name);
      instances.put(name, instance);
    }
    return instance;
  }

  Line line(long position) {
    Line line = lines.get(position);
    if (line == null) {
      line = new Line();
      lines.put(position, line);
    }
    return line;
  }

  Instance inlinedAt(long position, String callee) {
    Map<String, Instance> callees = inlined.get(position);
    if (callees == null) {
      callees = new TreeMap<>();
      inlined.put(position, callees);
    }
    return in(callees, callee);
  }
}
