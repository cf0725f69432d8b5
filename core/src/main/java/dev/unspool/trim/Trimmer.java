package dev.unspool.trim;

import dev.unspool.base.Cursor;
import dev.unspool.base.Failure;
import dev.unspool.elf.Binaries;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Events;
import dev.unspool.perfdata.Features;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.perfdata.PerfDataWriter;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SampleType;
import dev.unspool.perfdata.Trailer;
import dev.unspool.pipeline.Sample;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.pipeline.StoredFrames;
import dev.unspool.process.Task;
import dev.unspool.stack.End;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;

/** Writes the trimmed recording, from what a pipeline makes of the input. */
public final class Trimmer implements SampleSink {
  /** Room for the longest trailer. The kernel makes no other record of nearly this size. */
  private static final int LONGEST = PerfDataWriter.MAX_RECORD_SIZE - 48;

  private final Events events;
  private final TrimSettings cuts;
  private final KeptEvents kept;
  private final Fingerprinter fingerprints;
  private final KeptFeatures features;
  private final boolean isPipe;
  private final PerfDataWriter writer;
  private final List<String> losses = new ArrayList<>();
  private long samples;
  private long unwound;
  private long whole;
  private long foreignRecords;

  /**
   * What has been written.
   *
   * @param unwound how many dumps became call chains, of which {@code whole} are not cut
   * @param losses what was left out unasked
   */
  public record Result(long bytes, long samples, long unwound, long whole, List<String> losses) {}

  public Trimmer(
      Header header, Binaries binaries, TrimSettings cuts, FileChannel out, boolean isPipe)
      throws IOException {
    fingerprints = new Fingerprinter(header, binaries);
    this.events = header.events();
    this.cuts = cuts;
    this.isPipe = isPipe;
    for (TrimSettings.Depths depths : cuts.events()) {
      if (depths.event().has(SampleType.AUX)) {
        meetTrace();
      }
    }
    kept = new KeptEvents(header, cuts);
    features = new KeptFeatures(header, kept);
    Features known = isPipe ? features.ofPipe(losses::add) : new Features();
    writer = new PerfDataWriter(out, isPipe, kept.stored(), known, cuts.compression());
    if (isPipe) {
      putBuildIds();
    }
  }

  private void putBuildIds() {
    ByteBuffer records = features.buildIdRecords();
    for (int at = 0, size; at < records.limit(); at += size) {
      size = Math.max(RawRecord.HEADER_SIZE, RawRecord.sizeAt(records, at));
      room().put(records.slice(at, size));
    }
  }

  /** The filter that the pipeline must have. */
  public boolean keeps(Sample sample) {
    return kept.keeps(events.of(sample.record()));
  }

  @Override
  public void sample(Sample sample) {
    samples++;
    if (!sample.sharesRecord()) {
      End end = kept.encode(sample, room());
      boolean losesDump = cuts.keeping() != TrimSettings.Keeping.REGISTERS_AND_STACKS;
      if (losesDump && sample.isUnwound() && sample.fields().hasDump()) {
        unwound++;
        whole += end.isCut() ? 0 : 1;
      }
    }
  }

  @Override
  public void other(RawRecord record, Task task) {
    if (record.type() > RecordType.FINISHED_INIT || record.size() > LONGEST) {
      if (record.type() == RecordType.SIMPLEPERF_EVENT_ID && events.all().size() > 1) {
        throw new Failure("the recording adds ids to its events midway, which perf cannot read");
      }
      foreignRecords += isDescription(record.type()) ? 0 : 1;
    } else if (RecordType.isKernels(record.type())) {
      putKernels(record);
    } else if (!isDescription(record.type())) {
      putTools(record);
    }
  }

  /** The header has taken these in, and the writer makes its own. */
  private static boolean isDescription(int type) {
    return type == RecordType.HEADER_ATTR
        || type == RecordType.HEADER_FEATURE
        || type == RecordType.EVENT_TYPE
        || type == RecordType.TRACING_DATA
        || type == RecordType.FINISHED_ROUND;
  }

  private void putKernels(RawRecord record) {
    int type = record.type();
    boolean isAboutEvent =
        type == RecordType.THROTTLE
            || type == RecordType.UNTHROTTLE
            || type == RecordType.READ
            || type == RecordType.LOST_SAMPLES;
    if (type == RecordType.CALLCHAIN_DEFERRED) {
      return; // its samples have it now
    }
    ByteBuffer out = room();
    int start = out.position();
    if (!events.hasTrailers() || kept.keeps(events.of(record))) {
      record.copyTo(out, record.at(), record.end());
    } else if (!isAboutEvent) {
      Trailer.transfer(record, events, kept.stored().getFirst(), out);
    }
    if (type == RecordType.MMAP2 && !record.isInKernel()) {
      fingerprints.addTo(out, start, MmapRecord.of(record));
    }
  }

  private void putTools(RawRecord record) {
    switch (record.type()) {
      case RecordType.AUXTRACE -> meetTrace();
      case RecordType.AUXTRACE_INFO, RecordType.AUXTRACE_ERROR -> {}
      case RecordType.BUILD_ID -> {
        features.addBuildId(record.misc(), record.body());
        copyIf(isPipe, record);
      }
      case RecordType.ID_INDEX -> copyIf(kept.keepsAll(), record); // only traces and guests need it
      case RecordType.EVENT_UPDATE -> {
        Cursor body = record.body();
        Event event = body.remaining() < 16 ? null : events.withId(body.skip(8).u64());
        if (StoredFrames.isDefinition(record)) {
          putLanguageFrames(record);
        } else {
          copyIf(event != null && kept.keeps(event), record);
        }
      }
      default -> copy(record);
    }
  }

  private void putLanguageFrames(RawRecord record) {
    ByteBuffer out = room();
    int start = out.position();
    record.copyTo(out, record.at(), record.end());
    long[] ids = kept.stored().getFirst().ids();
    out.putLong(start + StoredFrames.EVENT_ID_AT, ids.length == 0 ? 0 : ids[0]);
  }

  private void meetTrace() {
    if (!cuts.dropsTraces()) {
      throw new Failure(
          "the recording has a hardware trace, which trim cannot keep; --drop-traces leaves it"
              + " out");
    }
  }

  private void copyIf(boolean isWanted, RawRecord record) {
    if (isWanted) {
      copy(record);
    }
  }

  private void copy(RawRecord record) {
    record.copyTo(room(), record.at(), record.end());
  }

  private ByteBuffer room() {
    try {
      return writer.room();
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    }
  }

  /** To be called once the input has been read. */
  public Result finish() throws IOException {
    writer.finish(features.ofFile());
    if (foreignRecords > 0) {
      losses.add(foreignRecords + " records of kinds that perf 6.1 refuses");
    }
    return new Result(writer.size(), samples, unwound, whole, List.copyOf(losses));
  }
}
