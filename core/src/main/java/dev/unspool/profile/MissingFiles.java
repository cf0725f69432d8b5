package dev.unspool.profile;

import dev.unspool.elf.Binary;
import dev.unspool.symbol.Symbolizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/** The files that the frames of a profile lack, and how many samples have a frame in each. */
public final class MissingFiles {
  /** What may have generated a process's code. */
  public enum Generator {
    JVM,
    NODE,
    PYTHON,
    OTHER
  }

  /** {@code generator} holds only for a binary of kind {@code JIT}. */
  public record Missing(Binary binary, long samples, Generator generator) {}

  private final Profile profile;
  private final FrameTable frames;
  private final Symbolizer symbolizer;
  private final Map<Binary, Generator> generators;

  public MissingFiles(Profile profile, Symbolizer symbolizer, Map<Binary, Generator> generators) {
    this.profile = profile;
    this.symbolizer = symbolizer;
    this.generators = generators;
    frames = profile.frames();
  }

  public static MissingFiles of(Aggregate aggregate) {
    return new MissingFiles(aggregate.profile(), aggregate.symbolizer(), Map.of());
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

  public List<String> debugWarnings() {
    return symbolizer.debugWarnings();
  }

  public long samples() {
    long samples = 0;
    for (int row = 0; row < profile.rowCount(); row++) {
      samples += profile.samples(row);
    }
    return samples;
  }

  /** The binaries whose files have been needed so far and were not found, the costliest first. */
  public List<Missing> list() {
    List<Binary> lacking = new ArrayList<>(frames.binaries().all());
    lacking.removeIf(binary -> !symbolizer.lacks(binary));
    long[] counts = lacking.isEmpty() ? new long[0] : samplesByBinary();
    List<Missing> missing = new ArrayList<>();
    for (Binary binary : lacking) {
      if (counts[binary.number()] > 0 && !hasJitDump(binary)) {
        missing.add(
            new Missing(
                binary, counts[binary.number()], generators.getOrDefault(binary, Generator.OTHER)));
      }
    }
    missing.sort((a, b) -> Long.compare(b.samples(), a.samples()));
    return missing;
  }

  /** Frames that came with their names lack nothing, and count for no binary. */
  private long[] samplesByBinary() {
    StackTree stacks = profile.stacks();
    long[] counts = new long[frames.binaries().all().size()];
    int[] lastRows = new int[counts.length];
    Arrays.fill(lastRows, -1);
    for (int row = 0; row < profile.rowCount(); row++) {
      int frame = profile.leaf(row);
      for (int at = profile.stack(row); ; frame = stacks.frame(at), at = stacks.caller(at)) {
        int binary = frames.binary(frame).number();
        if (lastRows[binary] != row && !frames.isNamed(frame)) {
          lastRows[binary] = row;
          counts[binary] += profile.samples(row);
        }
        if (at == StackTree.EMPTY) {
          break;
        }
      }
    }
    return counts;
  }

  /** A process with a jitdump needs no map, though the dump may leave out some stubs. */
  private boolean hasJitDump(Binary binary) {
    if (binary.kind() != Binary.Kind.JIT) {
      return false;
    }
    String dump = "/jit-" + binary.name().replaceAll("\\D", "") + ".dump";
    return frames.binaries().all().stream()
        .anyMatch(code -> code.kind() == Binary.Kind.JIT_LOAD && code.name().endsWith(dump));
  }
}
