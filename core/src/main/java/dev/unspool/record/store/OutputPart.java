package dev.unspool.record.store;

import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.Image;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.Features;
import dev.unspool.perfdata.Payload;
import dev.unspool.perfdata.PerfDataWriter;
import dev.unspool.perfdata.PerfMaps;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.pipeline.Sample;
import dev.unspool.record.jit.JitNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;

/** One file of a recording, which is all of it unless the output rotates. */
final class OutputPart {
  private final OutputFile file;
  private final Storage storage;
  private final Binaries binaries;
  private final JitNames jit;
  private final BuildIdCache cache;
  private final PerfDataWriter writer;
  private final long begun = System.nanoTime();
  private final IntConsumer keeper = this::keep;
  private final PartContents contents = new PartContents();

  OutputPart(
      OutputFile file,
      Storage storage,
      List<Event> events,
      Features known,
      Binaries binaries,
      JitNames jit,
      BuildIdCache cache)
      throws IOException {
    this.binaries = binaries;
    this.jit = jit;
    this.cache = cache;
    this.file = file;
    this.storage = storage;
    file.commit();
    writer =
        new PerfDataWriter(file.channel(), file.isPipe(), events, known, storage.compression());
  }

  PerfDataWriter writer() {
    return writer;
  }

  /** Notes what the features will have to say about a sample. */
  void note(Sample sample) {
    contents.note(sample, keeper);
  }

  /** The same for samples that were encoded earlier. */
  void note(PartContents earlier) {
    earlier.binaries.stream().filter(binary -> !contents.binaries.get(binary)).forEach(keeper);
    contents.addLater(earlier);
  }

  private void keep(int binary) {
    cache.addFile(binaries.get(binary));
  }

  long samples() {
    return contents.samples;
  }

  void write(RecordSource records) throws IOException {
    for (RawRecord record; (record = records.next()) != null; record.release()) {
      record.copyTo(writer.room(), record.at(), record.end());
    }
  }

  boolean isDue() {
    return storage.rotation().isDue(writer.size(), System.nanoTime() - begun);
  }

  /** The binaries that its samples have frames in. */
  private List<Binary> sampled() {
    List<Binary> sampled = new ArrayList<>();
    for (int i = contents.binaries.nextSetBit(0); i >= 0; i = contents.binaries.nextSetBit(i + 1)) {
      sampled.add(binaries.get(i));
    }
    return sampled;
  }

  private Map<Binary, BuildId> buildIds() {
    Map<Binary, BuildId> ids = new LinkedHashMap<>();
    for (Binary binary : sampled()) {
      Image image = binary.kind().countsFromFile() ? binary.image() : null;
      BuildId id = image == null ? binary.buildId() : image.file().buildId();
      if (id != null) {
        ids.put(binary, id);
      }
    }
    return ids;
  }

  void finish(Features late) throws IOException {
    Map<Binary, BuildId> ids = storage.buildIds() ? buildIds() : Map.of();
    if (storage.buildIds()) {
      Payload section = new Payload();
      ids.forEach(
          (binary, id) ->
              Features.addBuildId(section, binary.name(), id.bytes(), binary.kind().isKernel()));
      late.put(Feature.BUILD_ID, section);
    }
    List<PerfMaps.Copy> maps = jit.mapsOf(sampled());
    if (!maps.isEmpty()) {
      late.put(Feature.PERF_MAPS, PerfMaps.write(maps));
    }
    late.put(Feature.SAMPLE_TIME, new Payload().u64(contents.firstTime).u64(contents.lastTime));
    writer.finish(late);
    file.close();
    ids.forEach(cache::addKernelCode);
  }
}
