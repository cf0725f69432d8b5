package dev.unspool.view.header;

import dev.unspool.base.Cursor;
import dev.unspool.base.Figures;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.Header;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The long features, which lay out the machine's processors and memory: {@code -I}. */
final class Topology {
  private Topology() {}

  static boolean isPart(int feature) {
    return switch (feature) {
      case Feature.CPU_TOPOLOGY,
          Feature.NUMA_TOPOLOGY,
          Feature.CACHES,
          Feature.MEMORY_TOPOLOGY,
          Feature.HYBRID_TOPOLOGY ->
          true;
      default -> false;
    };
  }

  static List<String> describe(int feature, Cursor in, Header header) {
    List<String> lines = new ArrayList<>();
    switch (feature) {
      case Feature.CPU_TOPOLOGY -> processors(in, header.feature(Feature.CPU_COUNT), lines);
      case Feature.NUMA_TOPOLOGY -> nodes(in, lines);
      case Feature.CACHES -> caches(in, lines);
      case Feature.MEMORY_TOPOLOGY -> memory(in, lines);
      default -> {
        lines.add("hybrid cpu system:");
        for (long left = in.u32(); left > 0; left--) {
          lines.add(Header.string(in) + " cpu list : " + Header.string(in));
        }
      }
    }
    return lines;
  }

  /** Later writers have added the ids of cores and sockets, and after those the dies. */
  private static void processors(Cursor in, @Nullable Cursor counts, List<String> lines) {
    List<String> sockets = Header.strings(in);
    List<String> threads = Header.strings(in);
    long idBytes = counts == null ? 0 : 8 * counts.u32();
    Cursor ids = in.take(idBytes <= in.remaining() ? idBytes : 0);
    List<String> dies = ids.hasRemaining() && in.remaining() > 4 ? Header.strings(in) : List.of();
    sockets.forEach(cpus -> lines.add("sibling sockets : " + cpus));
    dies.forEach(cpus -> lines.add("sibling dies    : " + cpus));
    threads.forEach(cpus -> lines.add("sibling threads : " + cpus));
    if (!ids.hasRemaining()) {
      lines.add("Core ID and Socket ID information is not available");
    }
    for (int cpu = 0; ids.hasRemaining(); cpu++) {
      String die = dies.isEmpty() ? "" : ", Die ID " + in.s32();
      lines.add("CPU " + cpu + ": Core ID " + ids.s32() + die + ", Socket ID " + ids.s32());
    }
  }

  private static void nodes(Cursor in, List<String> lines) {
    for (long left = in.u32(); left > 0; left--) {
      String node = "node" + in.u32();
      lines.add(node + " meminfo  : total = " + in.u64() + " kB, free = " + in.u64() + " kB");
      lines.add(node + " cpu list : " + Header.string(in));
    }
  }

  private static void caches(Cursor in, List<String> lines) {
    lines.add("CPU cache info:");
    for (long left = in.skip(4).u32(); left > 0; left--) {
      long level = in.u32();
      String type = Header.string(in.skip(12)); // after the line size, the sets and the ways
      lines.add(
          String.format(
              Locale.ROOT,
              " L%d %-15s %8s [%s]",
              level,
              type,
              Header.string(in),
              Header.string(in)));
    }
  }

  private static void memory(Cursor in, List<String> lines) {
    long blockSize = in.skip(8).u64();
    long count = in.u64();
    lines.add("memory nodes (nr " + count + ", block size 0x" + Long.toHexString(blockSize) + "):");
    for (long left = count; left > 0; left--) {
      long node = in.u64();
      Cursor words = in.take(8 * Math.ceilDiv(in.skip(8).u64(), Long.SIZE));
      long[] bitmap = new long[words.remaining() / 8];
      for (int i = 0; i < bitmap.length; i++) {
        bitmap[i] = words.u64();
      }
      BitSet blocks = BitSet.valueOf(bitmap);
      long size = blockSize * blocks.cardinality();
      lines.add(
          String.format(
              Locale.ROOT, " %3d [%s]: %s", node, Figures.binarySize(size), ranges(blocks)));
    }
  }

  private static String ranges(BitSet bits) {
    StringJoiner ranges = new StringJoiner(",");
    for (int first = bits.nextSetBit(0); first >= 0; ) {
      int end = bits.nextClearBit(first);
      ranges.add(end == first + 1 ? Integer.toString(first) : first + "-" + (end - 1));
      first = bits.nextSetBit(end);
    }
    return ranges.toString();
  }
}
