package dev.unspool.fuzz;

import dev.unspool.analysis.Aggregator;
import dev.unspool.analysis.Analysis;
import dev.unspool.archive.Archive;
import dev.unspool.base.Failure;
import dev.unspool.base.MappedFile;
import dev.unspool.exchange.Export;
import dev.unspool.exchange.Format;
import dev.unspool.exchange.pprof.PprofWriter;
import dev.unspool.input.AggregateOptions;
import dev.unspool.input.Input;
import dev.unspool.merge.Merger;
import dev.unspool.perfdata.PerfData;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Names;
import dev.unspool.profile.Selection;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.view.Output;
import dev.unspool.view.flame.Page;
import dev.unspool.view.flame.Picture;
import dev.unspool.view.header.EventList;
import dev.unspool.view.header.HeaderPrinter;
import dev.unspool.view.script.Clock;
import dev.unspool.view.script.FieldChoice;
import dev.unspool.view.script.Script;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Drives the readers of whole inputs, each of which may refuse its bytes with a Failure. */
final class Inputs {
  private static final StackOptions STACKS =
      new StackOptions(
          StackOptions.UNLIMITED, EnumSet.complementOf(EnumSet.of(StackOptions.Flag.STRICT)));

  private Inputs() {}

  /** Printed sample by sample, and now and then summed up too. */
  static void recording(byte[] input) {
    if (Arrays.hashCode(input) % 4 == 0) {
      imported(input);
    }
    try {
      PerfData data = PerfData.of(List.of(Nowhere.mapped(input)));
      Analysis analysis = new Analysis(data, Nowhere.FINDER, Nowhere.PLACES.kallsyms(), null);
      Output out = new Output(OutputStream.nullOutputStream(), true);
      Script script = script(analysis, out);
      Aggregator profile = new Aggregator(analysis.frames(), Aggregator.Detail.TIMELINE);
      analysis.run(STACKS, SampleFilter.ALL, script.and(profile), _ -> {});
      new HeaderPrinter(data.header(), out).print(Instant.EPOCH, true);
      EventList.print(data.header(), EnumSet.allOf(EventList.Detail.class), out);
      EventList.printGroups(data.header(), out);
    } catch (Failure _) {
      // allowed
    }
  }

  private static Script script(Analysis analysis, Output out) {
    BitSet everyType = new BitSet();
    everyType.set(0, 128);
    Script.Style style =
        new Script.Style(
            new FieldChoice(List.of("+misc,+end,+origin,+srcline")),
            new Clock(true, Clock.Zero.BOOT),
            Set.of(Script.Flag.STACKS, Script.Flag.FULL_PATHS),
            Set.of());
    Names names = analysis.names(Demangler.Form.NAME, true);
    return new Script(
        out, analysis.header(), names, style, new Script.Others(everyType, new BitSet()));
  }

  /** What has been accepted must be fit to write, unless its total is past the limit. */
  static void imported(byte[] input) {
    Aggregate aggregate;
    try {
      AggregateOptions all =
          new AggregateOptions(STACKS, Selection.ALL, EnumSet.allOf(AggregateOptions.Extra.class));
      aggregate = Input.open(Nowhere.stored(input), Nowhere.PLACES).read(all, _ -> {});
    } catch (Failure _) {
      return;
    }
    try {
      write(aggregate, Arrays.hashCode(input) >>> 2, OutputStream.nullOutputStream());
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    } catch (Failure refusal) {
      if (!refusal.message().contains("limit of 63 bits")) {
        throw refusal;
      }
    }
  }

  private static void write(Aggregate aggregate, int choice, OutputStream out) throws IOException {
    Names names = aggregate.names(Demangler.Form.NAME, true);
    if (choice % 8 < Format.values().length) {
      Format format = Format.values()[choice % 8];
      format.write(new Export(aggregate, names, format.usualThreads()), out);
    } else if (choice % 32 == 7
        && !aggregate.sampledMetrics().isEmpty()) { // rarely, for they are slow
      Page.of("title", aggregate, names, null).write(out);
      new Picture(aggregate, aggregate.sampledMetrics().getFirst(), names, out).write("title");
    } else {
      Merger merger = new Merger(Merger.Keeping.FLEET_NAMES, aggregate.symbolizer());
      merger.add(aggregate);
      PprofWriter.write(merger.result("title"), Demangler.Form.NAME, out);
    }
  }

  static void archive(byte[] input) {
    try {
      Archive archive = Archive.of("input", MappedFile.of(ByteBuffer.wrap(input)));
      if (archive != null) {
        PerfData.of(archive.recording());
      }
    } catch (Failure _) {
      // allowed
    }
  }
}
