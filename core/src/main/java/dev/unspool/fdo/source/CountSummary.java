package dev.unspool.fdo.source;

import com.carrotsearch.hppc.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** The distribution of a profile's counts, from which LLVM and GCC take what is hot and cold. */
public final class CountSummary {
  /**
   * The {@code number} highest counts reach a share of the total, and {@code least} is the last.
   */
  public record Cutoff(int perMillion, long least, int number) {}

  private static final int MILLION = 1_000_000;
  private static final int[] SHARES = {
    10000, 100000, 200000, 300000, 400000, 500000, 600000, 700000, 800000, 900000, 950000, 990000,
    999000, 999900, 999990, 999999
  };

  public final int functions;
  public final long highestHead;
  public final long total;
  private final long[] counts; // rising

  public CountSummary(Collection<Instance> all) {
    LongArrayList found = new LongArrayList();
    long head = 0;
    for (Instance function : all) {
      head = Math.max(head, function.head);
      gather(function, found);
    }
    functions = all.size();
    highestHead = head;
    counts = found.toArray();
    Arrays.sort(counts);
    long sum = 0;
    for (long count : counts) {
      sum += count;
    }
    total = sum;
  }

  private static void gather(Instance instance, LongArrayList counts) {
    for (Instance.Line line : instance.lines.values()) {
      counts.add(line.count);
    }
    for (Instance.Inlinee inlinee : instance.inlinees()) {
      gather(inlinee.instance(), counts);
    }
  }

  public int size() {
    return counts.length;
  }

  public long highest() {
    return counts.length == 0 ? 0 : counts[counts.length - 1];
  }

  public List<Cutoff> cutoffs() {
    List<Cutoff> cutoffs = new ArrayList<>();
    for (int share : SHARES) {
      cutoffs.add(cutoff(share));
    }
    return cutoffs;
  }

  public Cutoff cutoff(int perMillion) {
    int taken = 0;
    long least = 0;
    for (long sum = 0; sum < (double) total * perMillion / MILLION; sum += least) {
      least = counts[counts.length - ++taken];
    }
    return new Cutoff(perMillion, least, taken);
  }
}
