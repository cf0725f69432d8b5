package dev.unspool.perfdata;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.unspool.base.Blocking;
import dev.unspool.base.Cursor;
import dev.unspool.base.Failure;
import dev.unspool.base.FileTree;
import dev.unspool.base.LocalFiles;
import dev.unspool.base.Malformed;
import dev.unspool.base.MappedFile;
import dev.unspool.base.Text;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An opened recording: a file, a directory of files, or a pipe. Its records can be read once. */
public final class PerfData {
  public static final String NOT_ONE =
      "not a perf.data file: there is no PERFILE2 magic at offset 0";

  private static final int MAX_PROLOGUE = 100_000;
  private static final MappedFile MISSING = MappedFile.of(ByteBuffer.allocate(0));

  private final Header header;
  private final Damage damage;
  private final RecordSource source;
  private final long size;
  private final ArrayDeque<RawRecord> readAhead = new ArrayDeque<>();

  private PerfData(Header header, Damage damage, RecordSource source, long size) {
    this.header = header;
    this.damage = damage;
    this.source = source;
    this.size = size;
  }

  /** Opens a file or a directory as it lies. */
  public static PerfData open(String name) {
    try {
      return of(filesOf(Text.path(name), FileTree.LOCAL));
    } catch (IOException problem) {
      throw new Failure("cannot read " + name, problem);
    }
  }

  /** The one file of a recording, or those of a directory. */
  public static List<MappedFile> filesOf(Path path, LocalFiles local) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(local.open(path));
    } else if (!Files.exists(path.resolve("data"))) {
      throw new Malformed("it is a directory, and has no file named data in it");
    }
    List<MappedFile> files = new ArrayList<>(List.of(local.open(path.resolve("data"))));
    for (int i = 0, count = partCount(path); i < count; i++) {
      Path part = path.resolve("data." + i);
      files.add(Files.exists(part) ? local.open(part) : MISSING);
    }
    return files;
  }

  /** One more than the highest N of the files data.N. */
  private static int partCount(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.matches("data\\.\\d{1,5}"))
          .mapToInt(name -> Integer.parseInt(name.substring("data.".length())) + 1)
          .max()
          .orElse(0);
    }
  }

  /** What messages call an input. */
  public static String shown(String name) {
    return name.equals("-") ? "standard input" : name;
  }

  public static Path pathOf(String name) {
    return Text.path(name.equals("-") ? "/dev/stdin" : name);
  }

  public static FileChannel streamOf(String name) throws IOException {
    return name.equals("-")
        ? new FileInputStream(FileDescriptor.in).getChannel()
        : FileChannel.open(pathOf(name));
  }

  public static PerfData of(MappedFile file) {
    Magic magic = Magic.of(file.window(0, Math.min(Magic.SIZE, file.size()), ByteOrder.BIG_ENDIAN));
    if (magic.isPipe()) {
      return ofPipe(
          new MappedInput(file, Magic.SIZE, file.size(), magic.order()).paged(), file.size());
    }
    Header header = new Header(magic.order());
    Damage damage = new Damage();
    return new PerfData(header, damage, new FileLayout(file, header, damage).read(), file.size());
  }

  /** {@code files} are as {@link #filesOf} gives them. */
  public static PerfData of(List<MappedFile> files) {
    PerfData main = of(files.getFirst());
    if (files.size() == 1) {
      Cursor version = main.header.feature(Feature.DIRECTORY_FORMAT);
      if (version != null && version.u64() != 0) {
        throw new Malformed("its samples are in data.0, data.1 and so on; name their directory");
      }
      return main;
    } else if (files.contains(MISSING)) {
      main.damage.warn("incomplete: data." + (files.indexOf(MISSING) - 1) + " is missing");
    }
    List<RecordSource> sources = new ArrayList<>(List.of(main::nextWritten));
    for (MappedFile file : files.subList(1, files.size())) {
      ByteInput input = new MappedInput(file, 0, file.size(), main.header.order());
      sources.add(new DataSection(input, true, main.header, main.damage));
    }
    return new PerfData(
        main.header, main.damage, new Interleaving(sources, main.header.events()), 0);
  }

  /** As much of a stream as tells whether it is a recording. */
  public static byte[] startOf(ReadableByteChannel stream) throws IOException {
    ByteBuffer start = ByteBuffer.allocate(Magic.SIZE);
    while (start.hasRemaining() && Blocking.read(stream, start)) {}
    return Arrays.copyOf(start.array(), start.position());
  }

  public static boolean startsOne(byte[] start) {
    return Magic.matches(new String(start, ISO_8859_1));
  }

  public static boolean startsPipe(byte[] start) {
    return startsOne(start) && Magic.of(ByteBuffer.wrap(start)).isPipe();
  }

  /** {@code start} is what {@link #startOf} took from the stream. */
  public static PerfData ofPipe(byte[] start, ReadableByteChannel stream) {
    ByteOrder order = Magic.of(ByteBuffer.wrap(start)).order();
    return ofPipe(new StreamInput(space -> read(stream, space), Magic.SIZE, order), 0);
  }

  private static void read(ReadableByteChannel stream, ByteBuffer space) {
    try {
      Blocking.read(stream, space);
    } catch (IOException problem) {
      throw new Failure("cannot read the recording", problem);
    }
  }

  /** Reads on until the header is complete, so that a command can know the events up front. */
  private static PerfData ofPipe(ByteInput input, long size) {
    Header header = new Header(input.bytes().order());
    Damage damage = new Damage();
    PerfData data =
        new PerfData(header, damage, new DataSection(input, true, header, damage), size);
    RawRecord record;
    while (data.readAhead.size() < MAX_PROLOGUE && (record = data.source.next()) != null) {
      data.readAhead.add(record);
      if (record.type() == RecordType.SAMPLE || record.type() == RecordType.FINISHED_INIT) {
        break;
      }
    }
    if (header.events().all().isEmpty()) {
      throw new Malformed(
          "truncated or damaged: no event is described by offset " + input.position());
    }
    return data;
  }

  public Header header() {
    return header;
  }

  /** Complete once the records have been read. */
  public Damage damage() {
    return damage;
  }

  /** What {@link RawRecord#position} runs up to, or 0 if that is not known. */
  public long size() {
    return size;
  }

  /** The records in order of time, each sample with its whole call chain. */
  public RecordSource records() {
    Events events = header.events();
    RecordSource ordered = new TimeOrder(this::nextWritten, events);
    for (Event event : events.all()) {
      if (event.attr().has(Attr.Field.DEFER_CALLCHAIN)) {
        return new DeferredChains(ordered, events);
      }
    }
    return ordered;
  }

  private @Nullable RawRecord nextWritten() {
    return readAhead.isEmpty() ? source.next() : readAhead.poll();
  }
}
