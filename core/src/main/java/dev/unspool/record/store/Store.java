package dev.unspool.record.store;

import dev.unspool.base.Failure;
import dev.unspool.base.Figures;
import dev.unspool.elf.Binaries;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.EventCost;
import dev.unspool.perfdata.Events;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.Features;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SyntheticRecords;
import dev.unspool.pipeline.Sample;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.pipeline.StoredFrames;
import dev.unspool.process.Task;
import dev.unspool.record.capture.Capture;
import dev.unspool.record.event.PlannedEvent;
import dev.unspool.record.event.PlannedEvent.Role;
import dev.unspool.record.jit.JitNames;
import dev.unspool.stack.End;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The end of a recorder's pipeline. */
public final class Store implements SampleSink {
  private final Storage storage;
  private final List<PlannedEvent> planned;
  private final Capture capture;
  private final Binaries binaries;
  private final SwitchRequests requests;
  private final Consumer<String> warnings;
  private final Events stored = new Events();
  private final List<SampleEncoder> encoders = new ArrayList<>();
  private final BitSet triggers = new BitSet();
  private final StoredCounts tally;
  private final OutputParts parts;
  private final Outlet outlet;
  private @Nullable StoredFrames languageFrames; // those that this stretch of the outlet has
  private int stretch;
  private long lossesTold;
  private boolean isFull;

  /**
   * Where the files go.
   *
   * @param first null if it is made only when it is asked for
   */
  public record Place(OutputName name, @Nullable OutputFile first, SwitchRequests requests) {}

  public Store(
      Place place,
      Storage storage,
      Capture capture,
      Binaries binaries,
      JitNames jit,
      Consumer<String> warnings) {
    this.storage = storage;
    this.capture = capture;
    this.binaries = binaries;
    this.warnings = warnings;
    planned = capture.planned();
    requests = place.requests();

    int attrSize = 0;
    for (PlannedEvent event : planned) {
      attrSize = Math.max(attrSize, event.storedAttr().toBytes().length);
    }
    for (Event event : capture.header().events().all()) {
      PlannedEvent plan = planned.get(event.index());
      stored.add(plan.storedAttr().grownTo(attrSize), event.ids()).rename(event.name());
      encoders.add(new SampleEncoder(event, plan.storedAttr(), plan.branchDepth()));
      triggers.set(event.index(), plan.role() == Role.TRIGGER);
    }
    if (!triggers.isEmpty() || storage.rotation().bytes() + storage.rotation().millis() > 0) {
      capture.stayPrompt(); // or files would end late
    }
    tally = new StoredCounts(planned.size());
    Features known = Description.of(storage, planned);
    BuildIdCache cache = new BuildIdCache(storage.cache(), warnings);
    parts =
        new OutputParts(
            storage,
            place.name(),
            place.first(),
            stored.all().getFirst(),
            file -> new OutputPart(file, storage, stored.all(), known, binaries, jit, cache));
    try {
      outlet =
          storage.window().isOn()
              ? new FlightRecorder(parts, storage)
              : new FileOutlet(parts, storage.rotation());
    } catch (IOException problem) {
      throw parts.failure(problem);
    }
  }

  @Override
  public void sample(Sample sample) {
    if (sample.sharesRecord() || isFull) {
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
    outlet.note(sample);
    if (triggers.get(event) && requests.isEmpty()) {
      var _ = requests.add();
    }
    checkSize();
  }

  private void defineFrames(Sample sample) {
    if (languageFrames == null || stretch != outlet.stretch()) {
      stretch = outlet.stretch();
      long eventId = stored.all().getFirst().ids()[0];
      languageFrames =
          new StoredFrames(binaries.languageFrames(), eventId, bytes -> room().put(bytes));
    }
    languageFrames.defineFor(sample);
  }

  @Override
  public void other(RawRecord record, Task task) {
    if (isFull) {
      return;
    } else if (record.type() == RecordType.FINISHED_ROUND) {
      endRound(record);
    } else {
      put(record);
    }
    checkSize();
  }

  private void put(RawRecord record) {
    if (record.type() == RecordType.LOST) {
      lossesTold += record.body().skip(8).u64();
    }
    record.copyTo(room(), record.at(), record.end());
    outlet.note(record);
  }

  private void endRound(RawRecord round) {
    CompletableFuture<String> request = requests.endRound();
    try {
      if (round.misc() == Capture.FLUSH) {
        outlet.flush();
      }
      if (outlet.isDue() || request != null) {
        switchOutput(request != null ? request : new CompletableFuture<>());
      }
    } catch (IOException problem) {
      throw parts.failure(problem);
    }
  }

  /** Where the files are only a by-product, one that cannot be written ends nothing. */
  private void switchOutput(CompletableFuture<String> request) throws IOException {
    try {
      outlet.switchOutput();
      warnings.accept("wrote " + path());
      request.complete(path());
    } catch (IOException | Failure problem) {
      if (storage.window().isRecording()) {
        throw problem;
      }
      request.completeExceptionally(
          problem instanceof IOException cause ? parts.failure(cause) : problem);
    }
  }

  private void checkSize() {
    try {
      if (storage.maxBytes() > 0 && outlet.reaches(storage.maxBytes())) {
        isFull = true;
        capture.stop();
        warnings.accept(
            "the size limit of " + Figures.binarySize(storage.maxBytes()) + " is reached");
      }
    } catch (IOException problem) {
      throw parts.failure(problem);
    }
  }

  private ByteBuffer room() {
    try {
      return outlet.room();
    } catch (IOException problem) {
      throw parts.failure(problem);
    }
  }

  /** Completes the recording, with a record of any of the {@code lost} that it does not tell of. */
  public void finish(long lost) {
    if (lost > lossesTold) {
      SyntheticRecords loss = new SyntheticRecords(stored.all().getFirst());
      loss.addLoss(stored.all().getFirst().ids()[0], lost - lossesTold);
      put(Objects.requireNonNull(loss.next()));
    }

    Features late = new Features();
    if (!storage.rotation().isOn() && !storage.window().isOn()) {
      late.put(Feature.EVENT_COSTS, EventCost.write(costs(), ByteOrder.nativeOrder()));
    }
    try {
      outlet.finish(late);
    } catch (IOException problem) {
      throw parts.failure(problem);
    }
    tally.keepOnly(parts.samples());
  }

  /** The file that was finished last. */
  public String path() {
    return parts.path();
  }

  /** How many have been finished. */
  public int files() {
    return parts.files();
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
    return parts.bytes();
  }
}
