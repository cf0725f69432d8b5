package dev.unspool.benchmarks;

import dev.unspool.analysis.Aggregator;
import dev.unspool.analysis.Analysis;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.isa.Architecture;
import dev.unspool.perfdata.PerfData;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.pipeline.Pipeline;
import dev.unspool.pipeline.Sample;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.process.AddressSpace;
import dev.unspool.profile.FrameTable;
import dev.unspool.unwind.Frames;
import dev.unspool.unwind.Snapshot;
import dev.unspool.unwind.Tables;
import dev.unspool.unwind.Unwinder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/**
 * The three inner loops, on a recording with stack dumps that the property {@code recording} names.
 * Each passes over all of it; the line {@code :each} has the time for one record, frame or address.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class InnerLoops {
  @State(Scope.Thread)
  @AuxCounters
  public static class Count {
    public long each;
  }

  private record Dump(AddressSpace space, Snapshot snapshot) {}

  private final String path = System.getProperty("recording", "perf.data");
  private final Analysis analysis =
      new Analysis(PerfData.open(path), BinaryFinder.local(), null, null);
  private final List<Dump> dumps = new ArrayList<>();
  private final Unwinder unwinder = new Unwinder(Tables.ofFiles());
  private final Frames frames = new Frames();

  public InnerLoops() {
    SampleSink sink = new Aggregator(analysis.frames(), Aggregator.Detail.STACKS).and(this::keep);
    analysis.run(StackOptions.WHOLE, SampleFilter.ALL, sink, _ -> {});
  }

  /** The bytes stay where they are, in the mapped file. */
  private void keep(Sample sample) {
    SampleRecord fields = sample.fields();
    if (fields.hasDump()) {
      Architecture kernel = Objects.requireNonNull(Pipeline.architectureOf(analysis.header()));
      Snapshot snapshot = new Snapshot();
      long mask = sample.event().userRegisters();
      snapshot.setRegisters(kernel, fields.is64Bit(), fields.bytes(), mask, fields.registersAt());
      snapshot.setStack(fields.stackAt(), fields.stackSize());
      dumps.add(new Dump(sample.space(), snapshot));
    }
  }

  @Benchmark
  public void recordWalk(Count count) {
    RecordSource records = PerfData.open(path).records();
    for (RawRecord record; (record = records.next()) != null; record.release()) {
      count.each++;
    }
  }

  @Benchmark
  public void frameStep(Count count, Blackhole sink) {
    for (Dump dump : dumps) {
      frames.truncate(0);
      sink.consume(unwinder.unwind(dump.space, dump.snapshot, StackOptions.UNLIMITED, frames));
      count.each += frames.size();
    }
  }

  /** The symbol, and the inlined functions with their lines. */
  @Benchmark
  public void addressLookUp(Count count, Blackhole sink) {
    FrameTable table = analysis.frames();
    for (int frame = 0; frame < table.size(); frame++, count.each++) {
      sink.consume(analysis.symbolizer().symbol(table.binary(frame), table.address(frame)));
      sink.consume(analysis.symbolizer().source(table.binary(frame), table.address(frame)));
    }
  }
}
