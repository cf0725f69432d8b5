package dev.unspool.profile;

import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.pipeline.Sample;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.process.Mapping;
import dev.unspool.symbol.Symbolizer;
import dev.unspool.unwind.Frames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts the samples that have a frame in each binary, to tell what a missing file has cost. */
public final class MissingFiles implements SampleSink {
  /** What may have generated a process's code. */
  public enum Generator {
    JVM,
    NODE,
    PYTHON,
    OTHER
  }

  /** {@code generator} holds only for a binary of kind {@code JIT}. */
  public record Missing(Binary binary, long samples, Generator generator) {}

  private final Binaries binaries;
  private final Symbolizer symbolizer;
  private final Map<Binary, Generator> generators = new HashMap<>();
  private long total;

  // By a binary's number.
  private long[] counts = new long[64];
  private long[] lastSamples = new long[64];

  public MissingFiles(Binaries binaries, Symbolizer symbolizer) {
    this.binaries = binaries;
    this.symbolizer = symbolizer;
  }

  /** Counts stacks that have been added up already. Frames that came with names lack nothing. */
  public static MissingFiles of(Aggregate aggregate) {
    Profile profile = aggregate.profile();
    MissingFiles missing = new MissingFiles(profile.frames().binaries(), aggregate.symbolizer());
    for (int row = 0; row < profile.rowCount(); row++) {
      long samples = profile.samples(row);
      missing.total += samples;
      missing.count(profile.frames(), profile.leaf(row), samples);
      for (int at = profile.stack(row); at != StackTree.EMPTY; at = profile.stacks().caller(at)) {
        missing.count(profile.frames(), profile.stacks().frame(at), samples);
      }
    }
    return missing;
  }

  /** The same after a search for the file of each frame that has no name. */
  public static MissingFiles sought(Aggregate aggregate) {
    FrameTable frames = aggregate.frames();
    BitSet seen = new BitSet();
    for (int frame = 0; frame < frames.size(); frame++) {
      Binary binary = frames.binary(frame);
      if (!frames.isNamed(frame) && !seen.get(binary.number())) {
        seen.set(binary.number());
        var _ = aggregate.symbolizer().symbol(binary, frames.address(frame));
      }
    }
    return of(aggregate);
  }

  @Override
  public void sample(Sample sample) {
    total++;
    Frames frames = sample.frames();
    int previous = frames.binary(sample.leaf());
    count(previous, sample);
    for (int frame = sample.first(), end = frame + sample.depth(); frame < end; frame++) {
      int binary = frames.binary(frame);
      if (binary != previous) {
        count(binary, sample);
        previous = binary;
      }
    }
  }

  private void count(FrameTable frames, int frame, long samples) {
    if (!frames.isNamed(frame)) {
      var _ = count(frames.binary(frame).number(), samples);
    }
  }

  private void count(int number, Sample sample) {
    if (count(number, 1) && binaries.get(number).kind() == Binary.Kind.JIT) {
      generators.put(binaries.get(number), generatorOf(sample));
    }
  }

  /** Counts a binary once for the latest samples. True if they are its first. */
  private boolean count(int number, long samples) {
    if (number >= counts.length) {
      counts = Arrays.copyOf(counts, 2 * number);
      lastSamples = Arrays.copyOf(lastSamples, 2 * number);
    }
    if (lastSamples[number] == total) {
      return false;
    }
    lastSamples[number] = total;
    counts[number] += samples;
    return counts[number] == samples;
  }

  private static Generator generatorOf(Sample sample) {
    Generator found = Generator.OTHER;
    for (Mapping mapping : sample.space().mappings()) {
      String name = mapping.binary().shortName();
      if (name.equals("libjvm.so")) {
        return Generator.JVM;
      } else if (name.equals("node") || name.equals("nodejs") || name.startsWith("libnode.so")) {
        return Generator.NODE;
      } else if (name.startsWith("python") || name.startsWith("libpython")) {
        found = Generator.PYTHON; // unless it has one of the others loaded
      }
    }
    return found;
  }

  public long samples() {
    return total;
  }

  /** The binaries whose files have been needed so far and were not found, the costliest first. */
  public List<Missing> list() {
    List<Missing> missing = new ArrayList<>();
    for (int number = 0; number < counts.length; number++) {
      Binary binary = counts[number] == 0 ? null : binaries.get(number);
      if (binary != null && symbolizer.lacks(binary) && !hasJitDump(binary)) {
        missing.add(
            new Missing(binary, counts[number], generators.getOrDefault(binary, Generator.OTHER)));
      }
    }
    if (missing.size() > 1) {
      missing.sort((a, b) -> Long.compare(b.samples(), a.samples()));
    }
    return missing;
  }

  /** A process with a jitdump needs no map, though the dump may leave out some stubs. */
  private boolean hasJitDump(Binary binary) {
    if (binary.kind() != Binary.Kind.JIT) {
      return false;
    }
    String dump = "/jit-" + binary.name().replaceAll("\\D", "") + ".dump";
    return binaries.all().stream()
        .anyMatch(code -> code.kind() == Binary.Kind.JIT_LOAD && code.name().endsWith(dump));
  }
}
