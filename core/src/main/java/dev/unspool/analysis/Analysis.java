package dev.unspool.analysis;

import dev.unspool.base.TreePath;
import dev.unspool.elf.Binaries;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.PerfData;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.pipeline.InputMode;
import dev.unspool.pipeline.KernelListener;
import dev.unspool.pipeline.Pipeline;
import dev.unspool.pipeline.Prefetcher;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.Names;
import dev.unspool.symbol.Symbolizer;
import dev.unspool.symbol.demangle.Demangler;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A stored recording together with all that gives its samples stacks and names. */
public final class Analysis {
  private final PerfData data;
  private final Binaries binaries;
  private final FrameTable frames;
  private final Symbolizer symbolizer;
  private final KernelListener kernelListener;
  private boolean prefetches;

  /** {@code kallsyms} and {@code vmlinux} are files that the user names. */
  public Analysis(
      PerfData data, BinaryFinder finder, @Nullable TreePath kallsyms, @Nullable TreePath vmlinux) {
    this.data = data;
    binaries = new Binaries(finder);
    frames = new FrameTable(binaries);
    symbolizer = new Symbolizer(finder);

    kernelListener = new KernelNotes(symbolizer, kallsyms, vmlinux);
  }

  public PerfData data() {
    return data;
  }

  public Header header() {
    return data.header();
  }

  public Binaries binaries() {
    return binaries;
  }

  public Symbolizer symbolizer() {
    return symbolizer;
  }

  public FrameTable frames() {
    return frames;
  }

  /** {@code form} is null for names as the binaries spell them. */
  public Names names(Demangler.@Nullable Form form, boolean withInlines) {
    return new Names(frames, symbolizer, form, withInlines);
  }

  /** For a caller that will ask for the kernel's names, and has a user waiting. */
  public void prefetchNames() {
    prefetches = true;
  }

  /**
   * Reads the recording, which can be done once, and gives the number of samples that it has lost.
   * {@code progress} hears of each record's offset.
   */
  public long run(
      StackOptions options, SampleFilter filter, SampleSink sink, LongConsumer progress) {
    RecordSource records = data.records();
    RecordSource watched =
        () -> {
          RawRecord record = records.next();
          if (record != null) {
            progress.accept(record.position());
          }
          return record;
        };
    SampleFilter watchful = prefetches ? filter.and(new Prefetcher(symbolizer)) : filter;
    Pipeline pipeline =
        new Pipeline(InputMode.STORED, header(), binaries, kernelListener, options, watchful, sink);
    pipeline.run(watched, data.damage());
    return pipeline.losses().total();
  }
}
