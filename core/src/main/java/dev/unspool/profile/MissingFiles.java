package dev.unspool.profile;

import dev.unspool.elf.Binary;
import dev.unspool.process.Mapping;
import dev.unspool.unwind.Frames;
import java.util.ArrayList;
import java.util.Arrays;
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

  private final Analysis analysis;
  private final Map<Binary, Generator> generators = new HashMap<>();
  private long total;

  // By a binary's number.
  private long[] counts = new long[64];
  private long[] lastSamples = new long[64];

  public MissingFiles(Analysis analysis) {
    this.analysis = analysis;
  }

  @Override
  public void sample(Sample sample) {
    total++;
    Frames frames = sample.frames();
    int previous = frames.binary(sample.leaf);
    count(previous, sample);
    for (int frame = sample.first, end = frame + sample.depth; frame < end; frame++) {
      int binary = frames.binary(frame);
      if (binary != previous) {
        count(binary, sample);
        previous = binary;
      }
    }
  }

  private void count(int number, Sample sample) {
    if (number >= counts.length) {
      counts = Arrays.copyOf(counts, 2 * number);
      lastSamples = Arrays.copyOf(lastSamples, 2 * number);
    }
    if (lastSamples[number] != total) {
      lastSamples[number] = total;
      if (counts[number]++ == 0 && analysis.binaries().get(number).kind() == Binary.Kind.JIT) {
        generators.put(analysis.binaries().get(number), generatorOf(sample));
      }
    }
  }

  private static Generator generatorOf(Sample sample) {
    Generator found = Generator.OTHER;
    for (Mapping mapping : sample.space.mappings()) {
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
      Binary binary = counts[number] == 0 ? null : analysis.binaries().get(number);
      if (binary != null && analysis.symbolizer().lacks(binary) && !hasJitDump(binary)) {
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
    return analysis.binaries().all().stream()
        .anyMatch(code -> code.kind() == Binary.Kind.JIT_LOAD && code.name().endsWith(dump));
  }
}
