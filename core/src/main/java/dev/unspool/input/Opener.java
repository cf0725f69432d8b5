package dev.unspool.input;

import dev.unspool.archive.Archive;
import dev.unspool.base.ExpansionLimit;
import dev.unspool.base.Failure;
import dev.unspool.base.FileStat;
import dev.unspool.base.Malformed;
import dev.unspool.exchange.Importer;
import dev.unspool.exchange.pprof.PprofImporter;
import dev.unspool.exchange.text.FoldedImporter;
import dev.unspool.exchange.text.ScriptImporter;
import dev.unspool.perfdata.PerfData;
import dev.unspool.profile.AggregateBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.channels.Channel;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Tells what an input holds by its first bytes. */
final class Opener {
  /** A pprof file is packed already, and someone may have packed it again. */
  private static final int MAX_PACKINGS = 2;

  private final String name;
  private final SearchPaths places;
  private final boolean imports;
  private final List<Channel> streams = new ArrayList<>();

  Opener(String name, SearchPaths places, boolean imports) {
    this.name = name;
    this.places = places;
    this.imports = imports;
  }

  /** In the order in which they are asked. */
  private static List<Importer> importers() {
    return List.of(new PprofImporter(), new ScriptImporter(), new FoldedImporter());
  }

  Input open() {
    try {
      return identify();
    } catch (Failure failure) {
      close();
      throw failure;
    }
  }

  private void close() {
    for (Channel stream : streams) {
      try {
        stream.close();
      } catch (IOException _) {
        // Nothing was written to it.
      }
    }
  }

  private Input identify() {
    try {
      Path path = PerfData.pathOf(name);
      if (Files.isDirectory(path)) {
        return Recorded.stored(name, places);
      }
      ReadableByteChannel channel = PerfData.streamOf(name);
      if (!name.equals("-")) { // standard input may be opened again through its descriptor
        streams.add(channel);
      }
      byte[] start = PerfData.startOf(channel);
      if (Files.isRegularFile(path) && (PerfData.startsOne(start) || Archive.startsOne(start))) {
        close();
        return Recorded.stored(name, places);
      }
      return ofStream(start, channel, 0);
    } catch (IOException problem) {
      throw new Failure("cannot read " + PerfData.shown(name), problem);
    } catch (Malformed problem) {
      throw Input.unreadable(name, problem.message());
    }
  }

  private Input ofStream(byte[] start, ReadableByteChannel rest, int packings) throws IOException {
    if (PerfData.startsOne(start)) {
      return new Recorded(name, PerfData.of(start, rest), places, this::close);
    }
    InputStream in = joined(start, Channels.newInputStream(rest));
    Compression compression = packings < MAX_PACKINGS ? Compression.of(start) : null;
    if (compression != null) {
      Compression.Unpacked plain = compression.unpack(in);
      ReadableByteChannel unpacked = Channels.newChannel(plain);
      streams.add(unpacked);
      byte[] plainStart = PerfData.startOf(unpacked);
      if (PerfData.startsOne(plainStart)) {
        plain.limit = ExpansionLimit.OF_RECORDS;
      }
      return ofStream(plainStart, unpacked, packings + 1);
    }
    try (in) {
      return imported(in);
    }
  }

  private Input imported(InputStream in) throws IOException {
    byte[] preview = in.readNBytes(Importer.PREVIEW);
    List<String> formats = new ArrayList<>();
    for (Importer importer : importers()) {
      formats.add(importer.name());
      if (preview.length > 0 && importer.recognises(preview)) {
        if (!imports) {
          throw new Malformed("not a perf.data file: it holds " + importer.name());
        }
        AggregateBuilder builder = new AggregateBuilder(PerfData.shown(name), places.symbolizer());
        Path path = PerfData.pathOf(name);
        if (Files.isRegularFile(path)) {
          builder.madeBy(FileStat.of(path).modified());
        }
        importer.read(joined(preview, in), builder);
        return new Imported(importer.name(), builder.build(), builder.warnings());
      }
    }
    String cause = PerfData.whyNotOne(Arrays.copyOf(preview, Math.min(preview.length, 16)));
    boolean isUnknown = imports && cause.startsWith("not ");
    throw new Malformed(isUnknown ? cause + "; nor is it " + String.join(" or ", formats) : cause);
  }

  private static InputStream joined(byte[] start, InputStream rest) {
    return new SequenceInputStream(new ByteArrayInputStream(start), rest) {
      @Override
      public int available() {
        return 1; // or gzip would take a pause in a pipe for the end of the last member
      }
    };
  }
}
