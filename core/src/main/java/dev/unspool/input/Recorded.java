package dev.unspool.input;

import dev.unspool.analysis.Aggregator;
import dev.unspool.analysis.Analysis;
import dev.unspool.analysis.BranchCounter;
import dev.unspool.analysis.Labeller;
import dev.unspool.analysis.SelectionFilter;
import dev.unspool.analysis.ThreadLogger;
import dev.unspool.archive.Archive;
import dev.unspool.base.MappedFile;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.PerfData;
import dev.unspool.pipeline.InputMode;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.BranchCounts;
import dev.unspool.profile.MissingFiles;
import dev.unspool.profile.StackHealth;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A perf.data, on its own or in an archive. */
public final class Recorded implements Input {
  private final String title;
  private final List<MappedFile> files;
  private final @Nullable Archive archive;
  private final Runnable closer;
  private final Analysis analysis;

  /** What has been read. */
  private Aggregator samples;

  /** For a stream, which {@code closer} closes. */
  Recorded(String title, PerfData data, SearchPaths places, Runnable closer) {
    this(title, data, List.of(), null, places, closer);
  }

  Recorded(
      String title,
      PerfData data,
      List<MappedFile> files,
      @Nullable Archive archive,
      SearchPaths places,
      Runnable closer) {
    this.title = title;
    this.files = files;
    this.closer = closer;
    analysis = (archive != null ? places.within(archive) : places).analysisOf(data);
    this.archive = archive;
    samples = new Aggregator(analysis.frames(), Aggregator.Detail.OUTLINE);
  }

  /** Empty if it comes through a pipe. */
  public List<MappedFile> files() {
    return files;
  }

  public Analysis analysis() {
    return analysis;
  }

  /** Reads it sample by sample, in the place of {@link #read}, and gives its stacks' health. */
  public StackHealth run(
      StackOptions stacks, SampleFilter filter, SampleSink sink, LongConsumer progress) {
    var _ = analysis.run(stacks, filter, sink.and(samples), progress);
    return samples.health(InputMode.STORED);
  }

  @Override
  public Aggregate read(AggregateOptions request, LongConsumer progress) {
    return read(request, _ -> {}, progress);
  }

  /** {@code also} sees the samples that the aggregate is made of. */
  public Aggregate read(AggregateOptions request, SampleSink also, LongConsumer progress) {
    boolean keepsTimes = request.has(AggregateOptions.Extra.TIMELINE);
    samples =
        new Aggregator(
            analysis.frames(),
            keepsTimes ? Aggregator.Detail.TIMELINE : Aggregator.Detail.STACKS,
            request.labels());
    Header header = analysis.header();
    BranchCounts branches = new BranchCounts();
    SampleSink sink = samples.and(also);
    if (request.has(AggregateOptions.Extra.BRANCHES)) {
      sink = sink.and(new BranchCounter(branches, analysis.frames()));
    }
    SampleFilter filter =
        request.labels().equals(Labeller.NONE) || request.selection().choosesAll()
            ? SelectionFilter.of(request.selection(), header)
            : SelectionFilter.keepingWakeups(request.selection(), header);
    if (keepsTimes) {
      ThreadLogger logger = new ThreadLogger(header, request.selection());
      samples.profile().timeline().setThreads(logger.log());
      filter = logger.and(filter);
    }
    long lost = analysis.run(request.stacks(), filter, sink, progress);
    return request.finish(
        new Aggregate(
            title,
            samples.metrics(header),
            samples.profile(),
            branches,
            analysis.symbolizer(),
            samples.health(InputMode.STORED),
            lost));
  }

  @Override
  public String title() {
    return title;
  }

  @Override
  public Recorded recording() {
    return this;
  }

  @Override
  public long size() {
    return analysis.data().size();
  }

  @Override
  public List<String> warnings() {
    return analysis.data().damage().warnings();
  }

  @Override
  public MissingFiles missingFiles() {
    return samples.missingFiles(analysis.symbolizer());
  }

  @Override
  public void check() {
    if (archive != null) {
      archive.check();
    }
  }

  @Override
  public void close() {
    closer.run();
  }
}
