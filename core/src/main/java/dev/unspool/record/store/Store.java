package dev.unspool.record.store;

import dev.unspool.base.Failure;
import dev.unspool.elf.Binaries;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.EventCost;
import dev.unspool.perfdata.Events;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.Features;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SyntheticRecords;
import dev.unspool.pipeline.Sample;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.pipeline.StoredFrames;
import dev.unspool.process.Task;
import dev.unspool.record.capture.Capture;
import dev.unspool.record.event.PlannedEvent;
import dev.unspool.record.jit.JitNames;
import dev.unspool.record.mapping.LiveTasks;
import dev.unspool.stack.End;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The end of a recorder's pipeline. */
public final class Store implements SampleSink {
  /** A recorder that is killed loses no more than about this much. */
  private static final long FLUSH_NANOS = 200_000_000;

  private final Storage storage;
  private final List<PlannedEvent> planned;
  private final Capture capture;
  private final Binaries binaries;
  private final JitNames jit;
  private final BuildIdCache cache;
  private final Consumer<String> warnings;
  private final @Nullable Series series;
  private final @Nullable LiveTasks living;
  private final Events stored = new Events();
  private final List<SampleEncoder> encoders = new ArrayList<>();
  private final Features known;
  private final StoredCounts tally;
  private OutputPart part;
  private final OutputName name;
  private String path = "";
  private @Nullable StoredFrames languageFrames; // those that this part has
  private long finishedBytes;
  private long flushed = System.nanoTime();

  private long lossesTold;

  public Store(
      OutputFile file,
      Storage storage,
      List<PlannedEvent> planned,
      Capture capture,
      Binaries binaries,
      JitNames jit,
      Consumer<String> warnings) {
    this.storage = storage;
    this.planned = planned;
    this.capture = capture;
    this.binaries = binaries;
    this.jit = jit;
    this.warnings = warnings;
    cache = new BuildIdCache(storage.cache(), warnings);
    name = file.name();
    boolean rotates = storage.rotation().isOn();
    series = rotates ? new Series(storage.rotation().files()) : null;
    living = rotates ? new LiveTasks() : null;
    int attrSize = 0;
    for (PlannedEvent event : planned) {
      attrSize = Math.max(attrSize, event.storedAttr().toBytes().length);
    }
    for (Event event : capture.header().events().all()) {
      PlannedEvent plan = planned.get(event.index());
      stored.add(plan.storedAttr().grownTo(attrSize), event.ids()).rename(event.name());
      encoders.add(new SampleEncoder(event, plan.storedAttr(), plan.branchDepth()));
    }
    known = Description.of(storage, planned);
    tally = new StoredCounts(planned.size());
    try {
      part = new OutputPart(file, storage, stored.all(), known, binaries, jit, cache);
    } catch (IOException problem) {
      throw failure(problem);
    }
  }

  @Override
  public void sample(Sample sample) {
    if (sample.sharesRecord()) {
      return; // the pipeline shows a group's one record once for each member
    }

    int event = planned.get(sample.event().index()).leader();
    event = sample.fields().counterCount() > 1 ? event : sample.event().index();
    if (sample.hasRuntime()) {
      defineFrames(sample);
    }
    ByteBuffer out = room();
    int start = out.position();
    End end = encoders.get(event).encode(sample, out);
    tally.add(event, sample, end, out.position() - start);
    part.note(sample);
  }

  private void defineFrames(Sample sample) {
    if (languageFrames == null) {
      long eventId = stored.all().getFirst().ids()[0];
      languageFrames =
          new StoredFrames(binaries.languageFrames(), eventId, bytes -> room().put(bytes));
    }
    languageFrames.defineFor(sample);
  }

  @Override
  public void other(RawRecord record, Task task) {
    if (record.type() == RecordType.FINISHED_ROUND) {
      endRound();
      return;
    } else if (record.type() == RecordType.LOST) {
      lossesTold += record.body().skip(8).u64();
    }
    if (living != null) {
      living.apply(record);
    }
    record.copyTo(room(), record.at(), record.end());
  }

  private void endRound() {
    long now = System.nanoTime();
    try {
      if (now - flushed >= FLUSH_NANOS) {
        part.writer().flush();
        flushed = now;
      }
      if (living != null && part.isDue()) {
        finishPart(new Features());
        warnings.accept("wrote " + path);
        part =
            new OutputPart(
                OutputFile.create(storage, name),
                storage,
                stored.all(),
                known,
                binaries,
                jit,
                cache);
        languageFrames = null;
        SyntheticRecords prologue = new SyntheticRecords(stored.all().getFirst());
        living.addTo(prologue);
        write(prologue);
      }
    } catch (IOException problem) {
      throw failure(problem);
    }
  }

  private ByteBuffer room() {
    try {
      return part.writer().room();
    } catch (IOException problem) {
      throw failure(problem);
    }
  }

  private void write(RecordSource records) {
    for (RawRecord record; (record = records.next()) != null; record.release()) {
      record.copyTo(room(), record.at(), record.end());
    }
  }

  /** Completes the recording, with a record of any of the {@code lost} that it does not tell of. */
  public void finish(long lost) {
    if (lost > lossesTold) {
      SyntheticRecords loss = new SyntheticRecords(stored.all().getFirst());
      loss.addLoss(stored.all().getFirst().ids()[0], lost - lossesTold);
      write(loss);
    }
    Features late = new Features();
    if (series == null) {
      late.put(Feature.EVENT_COSTS, EventCost.write(costs(), ByteOrder.nativeOrder()));
    }
    try {
      finishPart(late);
    } catch (IOException problem) {
      throw failure(problem);
    }
  }

  private void finishPart(Features late) throws IOException {
    part.finish(late);
    finishedBytes += part.writer().size();
    path = series == null ? name.get() : series.add(name.get());
  }

  /** The file that was finished last. */
  public String path() {
    return path;
  }

  public List<EventCost> costs() {
    List<EventCost> costs = new ArrayList<>();
    for (PlannedEvent event : planned) {
      Attr attr = event.ringAttr();
      int index = costs.size();
      costs.add(
          new EventCost(
              event.depth(),
              attr.has(Field.BRANCH_SAMPLE_TYPE) ? event.branchDepth() : 0,
              (int) attr.get(Field.SAMPLE_STACK_USER),
              tally.samples(index),
              capture.ringBytes(index),
              tally.bytes(index)));
    }
    return costs;
  }

  public StoredCounts tally() {
    return tally;
  }

  /** The bytes in the finished files. */
  public long size() {
    return finishedBytes;
  }

  private Failure failure(IOException problem) {
    return new Failure(
        "cannot write " + (storage.isStandardOutput() ? "standard output" : name.get()), problem);
  }
}
