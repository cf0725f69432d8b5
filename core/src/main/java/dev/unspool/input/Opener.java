package dev.unspool.input;

import dev.unspool.archive.Archive;
import dev.unspool.base.ExpansionLimit;
import dev.unspool.base.Failure;
import dev.unspool.base.FileStat;
import dev.unspool.base.Malformed;
import dev.unspool.base.MappedFile;
import dev.unspool.base.Text;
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
import java.util.List;
import java.util.StringJoiner;

/** Tells what an input holds by its first bytes. */
final class Opener {
  /** What the caller can work with. */
  enum Need {
    ANY_PROFILE,
    RECORDING,
    /** A recording with its bytes at hand, for which a stream is stored first. */
    STORED_RECORDING
  }

  /** A pprof file is packed already, and someone may have packed it again. */
  private static final int MAX_PACKINGS = 2;

  private final String name;
  private final String title;
  private final SearchPaths places;
  private final Need need;
  private final List<Channel> streams = new ArrayList<>();

  Opener(String name, String title, SearchPaths places, Need need) {
    this.name = name;
    this.title = title;
    this.places = places;
    this.need = need;
  }

  /** In the order in which they are asked. */
  private static List<Importer> importers() {
    return List.of(new PprofImporter(), new ScriptImporter(), new FoldedImporter());
  }

  Input open() {
    try {
      return identify();
    } catch (IOException problem) {
      close();
      throw new Failure("cannot read " + title, problem);
    } catch (Failure problem) {
      close();
      throw problem instanceof Malformed ? Input.unreadable(title, problem.message()) : problem;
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

  private Input identify() throws IOException {
    Path path = PerfData.pathOf(name);
    if (Files.isDirectory(path)) {
      return stored(PerfData.filesOf(path, places.files()));
    }
    ReadableByteChannel channel = PerfData.streamOf(name);
    if (!name.equals("-")) { // standard input may be opened again through its descriptor
      streams.add(channel);
    }
    byte[] start = PerfData.startOf(channel);
    if (Files.isRegularFile(path) && (PerfData.startsOne(start) || Archive.startsOne(start))) {
      return stored(PerfData.filesOf(path, places.files()));
    }
    return ofStream(start, channel, 0);
  }

  private Input ofStream(byte[] start, ReadableByteChannel rest, int packings) throws IOException {
    if (PerfData.startsPipe(start) && need != Need.STORED_RECORDING) {
      return new Recorded(title, dated(PerfData.ofPipe(start, rest)), places, this::close);
    }
    InputStream in = joined(start, Channels.newInputStream(rest));
    if (PerfData.startsOne(start) || Archive.startsOne(start)) {
      return stored(
          List.of(
              places.files().spool(in, Long.MAX_VALUE))); // both say at their end what they hold
    }
    Compression compression = Compression.of(start);
    if (compression == null) {
      try (in) {
        return imported(in);
      }
    } else if (packings == MAX_PACKINGS) {
      throw new Malformed(ForeignFormats.packedBy(compression.program()));
    }
    Compression.Unpacked plain = compression.unpack(in);
    ReadableByteChannel unpacked = Channels.newChannel(plain);
    streams.add(unpacked);
    byte[] plainStart = PerfData.startOf(unpacked);
    if (PerfData.startsOne(plainStart)) {
      plain.limit = ExpansionLimit.OF_RECORDS;
    }
    return ofStream(plainStart, unpacked, packings + 1);
  }

  private Recorded stored(List<MappedFile> found) {
    close();
    Archive archive = Archive.of(title, found.getFirst());
    List<MappedFile> files = archive == null ? found : archive.recording();
    PerfData data = PerfData.of(files);
    return new Recorded(
        title, archive == null ? dated(data) : data, files, archive, places, () -> {});
  }

  /** A binary without a build id that is newer than the recording is not the one that ran. */
  private PerfData dated(PerfData data) {
    Path path = PerfData.pathOf(name);
    Path last = Files.isDirectory(path) ? path.resolve("data") : path;
    data.header().liesIn(Files.isRegularFile(last) ? FileStat.at(Text.name(last)) : null);
    return data;
  }

  private Input imported(InputStream in) throws IOException {
    byte[] preview = in.readNBytes(Importer.PREVIEW);
    ForeignFormats.refuse(preview);
    StringJoiner formats = new StringJoiner(" or ", "; nor is it ", "");
    for (Importer importer : importers()) {
      formats.add(importer.name());
      if (importer.recognises(preview)) {
        if (need != Need.ANY_PROFILE) {
          throw new Malformed("not a perf.data file: it holds " + importer.name());
        }
        AggregateBuilder builder = new AggregateBuilder(title, places.symbolizer());
        Path path = PerfData.pathOf(name);
        if (Files.isRegularFile(path)) {
          builder.madeBy(FileStat.of(path).modified());
        }
        importer.read(joined(preview, in), builder);
        return new Imported(importer.name(), builder.build(), builder.warnings());
      }
    }
    throw new Malformed(PerfData.NOT_ONE + (need == Need.ANY_PROFILE ? formats : ""));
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
