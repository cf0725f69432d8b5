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
import dev.unspool.pipeline.Sample;
import dev.unspool.record.jit.JitNames;
import dev.unspool.stack.SampledStack;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One file of a recording, which is all of it unless the output rotates. */
final class OutputPart {
  private final OutputFile file;
  private final Storage storage;
  private final Binaries binaries;
  private final JitNames jit;
  private final BuildIdCache cache;
  private final PerfDataWriter writer;
  private final long begun = System.nanoTime();
  private final BitSet sampledBinaries = new BitSet();
  private long firstTime;
  private long lastTime;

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
    lastTime = sample.fields().time();
    firstTime = firstTime == 0 ? lastTime : firstTime;
    SampledStack frames = sample.stack();
    int previous = frames.binary(SampledStack.LEAF);
    hit(previous);
    for (int frame = 0; frame < frames.depth(); frame++) {
      if (frames.binary(frame) != previous) {
        previous = frames.binary(frame);
        hit(previous);
      }
    }
  }

  private void hit(int binary) {
    if (!sampledBinaries.get(binary)) {
      sampledBinaries.set(binary);
      cache.addFile(binaries.get(binary));
    }
  }

  boolean isDue() {
    Storage.Rotation rotation = storage.rotation();
    long millis = (System.nanoTime() - begun) / 1_000_000;
    return (rotation.bytes() > 0 && writer.size() >= rotation.bytes())
        || (rotation.millis() > 0 && millis >= rotation.millis());
  }

  /** The binaries that its samples have frames in. */
  private List<Binary> sampled() {
    List<Binary> sampled = new ArrayList<>();
    for (int i = sampledBinaries.nextSetBit(0); i >= 0; i = sampledBinaries.nextSetBit(i + 1)) {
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
    late.put(Feature.SAMPLE_TIME, new Payload().u64(firstTime).u64(lastTime));
    writer.finish(late);
    file.close();
    ids.forEach(cache::addKernelCode);
  }
}
