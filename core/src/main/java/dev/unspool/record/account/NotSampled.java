package dev.unspool.record.account;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongLongHashMap;
import dev.unspool.elf.Binary;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.CommRecord;
import dev.unspool.perfdata.Events;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SampleType;
import dev.unspool.perfdata.SyntheticRecords;
import dev.unspool.perfdata.SyntheticSample;
import dev.unspool.perfdata.TaskRecord;
import dev.unspool.perfdata.Trailer;
import java.util.Arrays;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Adds a sample in the function {@code [not sampled]} for the time that one event counted and no
 * sample stands for. That is the end of each thread's life, the kernel's time for a user who may
 * not sample it, and lost or throttled samples. These are ordinary samples in a made-up mapping, so
 * every view has them, and perf too.
 */
public final class NotSampled implements RecordSource {
  private static final long ADDRESS = Binary.NOT_SAMPLED_AT;

  private static final int THROTTLE_STREAM_AT = 16;
  // A faster rate is asked for once so many threads have ended, and their last bits are this part.
  private static final int MANY_EXITS = 32;
  private static final int LARGE_PART = 5;

  /**
   * The thread that is charged with what cannot be told by thread.
   *
   * @param cpuNanos of the command and its children, asked once it has exited; 0 if unknown
   */
  public record Root(int tid, LongSupplier cpuNanos) {}

  private record Living(int pid, String name) {}

  private final RecordSource source;
  private final Events events;
  private final Account account;
  private final Root root;
  private final Ledger ledger;
  private final SyntheticRecords added;
  private final IntObjectHashMap<Living> threads = new IntObjectHashMap<>();
  private final IntHashSet mapped = new IntHashSet();
  private final LongLongHashMap throttledSince = new LongLongHashMap();
  private @Nullable RawRecord held;
  private @Nullable Living deadRoot;
  private long time;
  private long exits;
  private long leftOvers;
  private boolean hasHastened;
  private boolean hasEnded;

  public NotSampled(RecordSource source, Events events, Account account, Root root) {
    this.source = source;
    this.events = events;
    this.account = account;
    this.root = root;
    Attr attr = account.event().attr();
    long rate = attr.get(Field.SAMPLE_PERIOD);
    ledger = new Ledger(attr.has(Field.FREQ) ? 1_000_000_000 / rate : rate);
    added = new SyntheticRecords(events.all().getFirst());
  }

  @Override
  public @Nullable RawRecord next() {
    RawRecord record = added.next();
    if (record == null && held == null && !hasEnded) {
      held = source.next();
      hasEnded = held == null;
      if (held == null) {
        settleAll();
      } else {
        note(held);
      }
      record = added.next();
    }
    if (record == null) {
      record = held;
      held = null;
    }
    return record;
  }

  private void note(RawRecord record) {
    time = Math.max(time, events.timeOf(record));
    switch (record.type()) {
      case RecordType.SAMPLE -> {
        if (isOurs(record)) {
          ledger.sampled(record.head(events).tid(), record.head(events).period());
        }
      }
      case RecordType.COMM -> {
        CommRecord comm = CommRecord.of(record);
        threads.put(comm.tid(), new Living(comm.pid(), comm.name()));
        if (comm.isExec()) {
          mapped.remove(comm.pid());
        }
      }
      case RecordType.FORK -> {
        TaskRecord fork = TaskRecord.of(record);
        Living parent = threads.get(fork.parentTid());
        threads.put(fork.tid(), new Living(fork.pid(), parent == null ? "" : parent.name()));
        mapped.remove(fork.tid());
      }
      case RecordType.EXIT -> exited(TaskRecord.of(record).tid());
      case RecordType.THROTTLE, RecordType.UNTHROTTLE -> throttled(record);
      default -> {}
    }
  }

  private boolean isOurs(RawRecord record) {
    return events.of(record).index() == account.event().index();
  }

  private void exited(int tid) {
    ThreadCounts counts = account.counts();
    Living thread = threads.remove(tid);
    deadRoot = tid == root.tid() ? thread : deadRoot;
    long count = counts == null || thread == null ? ThreadCounts.UNKNOWN : counts.atExit(tid, time);
    if (counts != null && thread != null && count != ThreadCounts.UNKNOWN) {
      leftOvers += count % ledger.period();
      settle(tid, thread, count);
      if (++exits >= MANY_EXITS && !hasHastened && leftOvers > ledger.recorded() / LARGE_PART) {
        hasHastened = true;
        counts.hasten();
      }
    }
    mapped.remove(tid);
  }

  private void settle(int tid, Living thread, long count) {
    long wanted =
        account.isPartial()
            ? Math.min(count, ledger.sampledOf(tid) + count % ledger.period())
            : count;
    add(tid, thread, ledger.settle(tid, thread.name(), wanted));
  }

  /** A thread's counter runs on through throttling, so this is needed only where there is none. */
  private void throttled(RawRecord record) {
    if (account.counts() != null || !isOurs(record)) {
      return;
    }
    long stream = record.body().skip(THROTTLE_STREAM_AT).u64();
    long since = throttledSince.remove(stream);
    Trailer who = Trailer.of(record, events);
    if (record.type() == RecordType.THROTTLE) {
      throttledSince.put(stream, who.time());
    } else if (since != 0) {
      add(who.tid(), new Living(who.pid(), ""), who.time() - since);
    }
  }

  private void settleAll() {
    ThreadCounts counts = account.counts();
    if (counts == null || account.isPartial()) {
      return;
    }
    long total = counts.total();
    int[] living = threads.keys().toArray();
    Arrays.sort(living);
    long[] shares = new long[living.length];
    long sum = 0;
    for (int i = 0; i < living.length; i++) {
      shares[i] = Math.max(counts.soFar(living[i]), ledger.sampledOf(living[i]));
      sum += shares[i];
    }
    // The threads have run on since the counters stopped.
    double scale =
        Math.clamp((double) (total - ledger.counted()) / (double) Math.max(1, sum), 0, 1);
    for (int i = 0; i < living.length; i++) {
      settle(living[i], threads.get(living[i]), (long) ((double) shares[i] * scale));
    }
    // Counters miss the start of an exec and the end of an exit, which the kernel's own sum has.
    boolean hasUsage = deadRoot != null && account.event().isTime();
    long rest = ledger.restOf(hasUsage ? Math.max(total, root.cpuNanos().getAsLong()) : total);
    Living thread = deadRoot != null ? deadRoot : threads.get(root.tid());
    if (thread != null && rest > 0) {
      added.madeBy(thread.pid(), root.tid(), time).addName(thread.pid(), root.tid(), thread.name());
      add(root.tid(), thread, rest);
    }
  }

  private void add(int tid, Living thread, long weight) {
    boolean hasPeriods = account.event().has(SampleType.PERIOD);
    long samples =
        hasPeriods ? Long.signum(weight) : (weight + ledger.period() / 2) / ledger.period();
    if (samples > 0 && mapped.add(thread.pid())) {
      added.madeBy(thread.pid(), tid, time);
      added.add(MmapRecord.ofNoFile(thread.pid(), ADDRESS, 1, Binary.NOT_SAMPLED));
    }
    for (long i = 0; i < samples; i++) {
      SyntheticSample sample = new SyntheticSample(account.event(), thread.pid(), tid);
      added.add(sample.at(ADDRESS).withChain(ADDRESS).toBytes(time, weight));
    }
  }
}
