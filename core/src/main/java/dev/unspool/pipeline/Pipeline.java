package dev.unspool.pipeline;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.base.Malformed;
import dev.unspool.elf.Binaries;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.Architectures;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Damage;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.EventCost;
import dev.unspool.perfdata.Events;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SampleHead;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.perfdata.SampleType;
import dev.unspool.perfdata.Trailer;
import dev.unspool.pipeline.join.StackWatcher;
import dev.unspool.process.Machine;
import dev.unspool.runtime.LanguageRuntime;
import dev.unspool.unwind.Tables;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one way of the data, for files and for the kernel's rings alike. The calling thread follows
 * the address spaces and fills batches; workers build their stacks; the sink gets them in order.
 */
public final class Pipeline {

  /** Tells which runtimes a live process has, as of the record that was taken last. */
  public interface Runtimes {
    @Nullable List<LanguageRuntime> of(int pid);
  }

  /** A pipe whose round takes this long comes from a recorder that is still running. */
  private static final long SLOW_ROUND_NANOS = 50_000_000;

  private final Header header;
  private final Events events;
  private final Tracker tracker;
  private final Scheduling scheduling;
  private final Tables tables;
  private final Workers workers;
  private final @Nullable Joiner joiner;
  private final @Nullable Stitcher stitcher;
  private final boolean cutsBranches;
  private final IntArrayList branchDepths = new IntArrayList();
  private final SampleFilter filter;
  private final SampleSink sink;
  private final boolean isLive;
  private final boolean followsPipe;
  private final SampleRecord group = new SampleRecord();
  private final CounterReadings readings = new CounterReadings();
  private final LostSamples losses = new LostSamples();
  private final ArrayDeque<Batch> spare = new ArrayDeque<>();
  private Batch filling;
  private long roundStart = System.nanoTime();
  private Damage damage = new Damage();
  private @Nullable Runtimes runtimes;

  public Pipeline(
      InputMode mode,
      Header header,
      Binaries binaries,
      KernelListener kernel,
      StackOptions options,
      SampleFilter filter,
      SampleSink sink) {
    this.header = header;
    this.events = header.events();
    this.tracker = new Tracker(mode, header, binaries, kernel);
    this.scheduling = new Scheduling(header);
    this.filter = filter;
    this.sink = sink;
    this.isLive = mode == InputMode.LIVE;
    Architecture architecture = architectureOf(header);
    tables = isLive ? Tables.ofLiveProcesses() : Tables.ofFiles();
    int threads = options.maxDepth() == 0 ? 0 : options.cores() - 1;
    workers =
        new Workers(
            threads, () -> new StackBuilder(new SampleUnwinder(tables, architecture), options));
    joiner =
        options.join() && !options.strict()
            ? new Joiner(
                new SampleUnwinder(tables, architecture),
                isLive ? new StackWatcher(clockOf(header)) : null,
                options.maxDepth())
            : null;
    stitcher =
        options.stitch() && !options.strict() ? new Stitcher(header, options.maxDepth()) : null;
    cutsBranches = options.cutsBranches();
    // What the joiner decides depends on where batches end, which must not depend on the clock.
    followsPipe = header.file() == null && joiner == null;
    filling = new Batch(sink.forBatch());
  }

  private static int clockOf(Header header) {
    return (int) header.events().all().getFirst().attr().get(Attr.Field.CLOCKID);
  }

  /** That of the recorded kernel, if it is one that we know. */
  public static @Nullable Architecture architectureOf(Header header) {
    String stated = header.text(Feature.ARCH);
    if (stated != null) {
      return Architectures.named(stated);
    }
    // An old pipe, or the file of a killed recorder. Its registers may give it away.
    for (Event event : header.events().all()) {
      Architecture revealed = Architectures.revealedBy(event.userRegisters());
      if (revealed != null) {
        return revealed;
      }
    }

    return Architectures.named(System.getProperty("os.arch"));
  }

  public LostSamples losses() {
    return losses;
  }

  /** Has the stacks of live processes include the frames of their runtimes. */
  public void consult(Runtimes live) {
    runtimes = live;
  }

  /** Reads {@code records}, which are in order of time, to their end. */
  public void run(RecordSource records, Damage found) {
    damage = found;
    try (workers;
        joiner) {
      for (RawRecord record; (record = records.next()) != null; record.release()) {
        try {
          losses.count(record);
          accept(record);
        } catch (Malformed problem) {
          skip(record, problem);
        }
        if (record.type() == RecordType.FINISHED_ROUND) {
          endRound();
        }
        while (workers.isSaturated()) {
          pass(workers.take());
        }
      }
      drain();
      deliverJoined(true);
    }
    if (stitcher != null) {
      stitcher.report(damage);
    }
    if (!isLive) { // a recorder knows more of its losses, and tells them itself
      losses.report(damage);
    }
  }

  private void endRound() {
    if (isLive) {
      drain();
      tables.nextRound();
    } else if (followsPipe) {
      if (System.nanoTime() - roundStart > SLOW_ROUND_NANOS) {
        drain();
        sink.caughtUp();
      }
      roundStart = System.nanoTime();
    }
  }

  private void accept(RawRecord record) {
    if (record.type() != RecordType.SAMPLE) {
      acceptOther(record);
      return;
    }
    SampleHead head = record.head(events);
    Sample sample = filling.spare();
    sample.reset(record, head, hidesUserChain(head.event()));
    if (head.event().has(SampleType.READ) && sample.fields().counterCount() > 0) {
      acceptReadings(record, head);
    } else {
      var _ = acceptSample(sample);
    }
  }

  /** Beside a live dump, only a runtime may make use of the chain of frame pointers. */
  private boolean hidesUserChain(Event event) {
    return isLive && event.hasDumps() && !event.hasBranchCallStack();
  }

  /** With sample-read, one record is a sample of each counter that has moved. */
  private void acceptReadings(RawRecord record, SampleHead head) {
    Event leader = head.event();
    group.parse(record, leader);
    boolean isTaken = false;
    for (int i = 0; i < group.counterCount(); i++) {
      Event member = events.withId(group.counterId(i));
      long change =
          readings.advance(leader, group.counterId(i), group.tid(), group.counterValue(i));
      if (member != null && change != 0) {
        Sample sample = filling.spare();
        sample.reset(record, head, hidesUserChain(leader));
        sample.narrowTo(member, change);
        sample.sharesRecord = isTaken;
        isTaken |= acceptSample(sample);
      }
    }
  }

  /** False if the filter refuses it. */
  private boolean acceptSample(Sample sample) {
    SampleHead head = sample.head();
    Machine machine = tracker.machine();
    Machine.ThreadState thread = machine.thread(head.pid(), head.tid());
    sample.task = thread.task();
    sample.space = thread.spaceAt(head.time());
    sample.kernel = machine.kernel();
    sample.runtimes = runtimes == null ? null : runtimes.of(sample.task.pid());
    if (cutsBranches) {
      sample.fields().keepBranches(branchDepth(head.event()));
    }
    scheduling.place(sample);
    boolean isAccepted = filter.accepts(sample);
    if (isAccepted) {
      keep(sample.record);
    }
    return isAccepted;
  }

  private int branchDepth(Event event) {
    while (branchDepths.size() <= event.index()) { // a pipe can bring an event late
      int depth = EventCost.branchDepthOf(events.all().get(branchDepths.size()), header);
      branchDepths.add(depth > 0 ? depth : Integer.MAX_VALUE);
    }
    return branchDepths.get(event.index());
  }

  private void acceptOther(RawRecord record) {
    tracker.apply(record);
    Trailer trailer = Trailer.of(record, events);
    Sample entry = filling.spare();
    entry.carry(record);
    entry.task = tracker.subjectOf(record, trailer);
    scheduling.apply(record, trailer, entry.task.tid());
    filter.other(record, entry.task);
    keep(record);
  }

  private void keep(RawRecord record) {
    record.retain();
    filling.keep();
    if (filling.isFull()) {
      submit();
    }
  }

  private void submit() {
    filling.sink().beforePreparing();
    workers.submit(filling);
    filling = spare.isEmpty() ? new Batch(sink.forBatch()) : spare.removeLast();
  }

  private void drain() {
    submit();
    while (!workers.isIdle()) {
      pass(workers.take());
    }
  }

  private void pass(Batch built) {
    if (joiner == null) {
      deliver(built);
    } else {
      joiner.add(built);
      deliverJoined(false);
    }
  }

  private void deliverJoined(boolean isEnd) {
    for (Batch batch; joiner != null && (batch = joiner.poll(isEnd)) != null; ) {
      deliver(batch);
    }
  }

  private void deliver(Batch batch) {
    for (int i = 0; i < batch.size(); i++) {
      Sample entry = batch.get(i);
      if (stitcher != null) {
        stitcher.accept(entry);
      }
      Malformed fault = entry.fault();
      if (fault != null) {
        skip(entry.record, fault);
      } else if (!entry.isSample()) {
        batch.sink().other(entry.record, entry.task);
      } else if (entry.lasts()) {
        filter.passParts(entry, batch.sink());
      } else {
        batch.sink().sample(entry);
      }
      entry.record.release();
    }
    batch.clear();
    spare.add(batch);
  }

  private void skip(RawRecord record, Malformed problem) {
    damage.skipped(record.position(), record.size(), problem.message());
  }
}
