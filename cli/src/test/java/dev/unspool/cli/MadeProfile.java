package dev.unspool.cli;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;

import dev.unspool.base.Text;
import dev.unspool.perfdata.Context;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SampleType;
import dev.unspool.testing.MadeRecording;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A recording with exactly the stacks and weights that a test names, in a library made for it. */
final class MadeProfile {
  /** In a stack, an address that has no name. */
  static final String NAMELESS = "?";

  private static final long BASE = 0x7000_0000L;
  private static final int FUNCTION_SIZE = 16;

  private final Path folder;
  private final MadeRecording recording = new MadeRecording();
  private final Map<String, Long> addresses = new HashMap<>();
  private long time;

  /** The events are cpu-clock and task-clock, with the numbers 1 and 2. */
  MadeProfile(Path folder, List<String> functions) {
    require("gcc", "nm");
    this.folder = folder;
    StringBuilder source = new StringBuilder();
    for (String name : functions) {
      source.append(
          ".type \"%1$s\",%%function\n\"%1$s\": .skip %2$d\n.size \"%1$s\",%2$d\n"
              .formatted(name, FUNCTION_SIZE));
    }
    write(folder, "made.s", source.toString());
    for (String line :
        sh(folder, "gcc -shared -nostdlib -o made.so made.s; nm made.so").lines().toList()) {
      String[] words = line.split(" ", 3);
      addresses.put(words[2], BASE + Long.parseLong(words[0], 16));
    }
    addresses.put(NAMELESS, 0x1000L);
    long fields = SampleType.CPU | SampleType.PERIOD | SampleType.CALLCHAIN;
    recording.event(fields, 0).event(fields, 0);
  }

  MadeProfile process(int pid, String name) {
    side(RecordType.COMM, pid, pid, pid, name);
    side(RecordType.MMAP, pid, pid, pid, BASE, 1L << 20, 0L, folder.resolve("made.so").toString());
    return this;
  }

  /** {@code stack} is the outermost function first, between spaces. */
  MadeProfile sample(long event, int pid, long period, String stack) {
    return sample(event, pid, period, List.of(stack.split(" ", -1)));
  }

  MadeProfile sample(long event, int pid, long period, List<String> stack) {
    return sample(event, pid, period, stack, stack.getLast());
  }

  /** The chain need not reach the function that was {@code sampled}. */
  MadeProfile sample(long event, int pid, long period, List<String> stack, String sampled) {
    List<String> calls = stack.reversed();
    ByteBuffer chain = ByteBuffer.allocate(8 * (calls.size() + 2)).order(ByteOrder.LITTLE_ENDIAN);
    chain.putLong(calls.size() + 1).putLong(Context.USER);
    for (String name : calls) {
      chain.putLong(addresses.get(name) + FUNCTION_SIZE / 2);
    }
    long cpu = period % 3;
    long address = addresses.get(sampled) + FUNCTION_SIZE / 2;
    recording.sample(event, pid, ++time, address, cpu, period, chain.array());
    return this;
  }

  MadeProfile lose(long samples) {
    side(RecordType.LOST, 0, 1L, samples);
    return this;
  }

  /** Gives the two events other names. */
  MadeProfile events(String first, String second) {
    recording.feature(
        Feature.EVENT_DESCRIPTIONS, 2, 0, 0, 32, padded(first), 0, 32, padded(second));
    return this;
  }

  private static byte[] padded(String name) {
    return Arrays.copyOf(Text.encode(name), 32);
  }

  void save() throws IOException {
    Files.write(folder.resolve("perf.data"), recording.asFile(8));
  }

  private void side(int type, int pid, Object... fields) {
    Object[] trailer = {pid, pid, ++time, 0L, 1L};
    Object[] all = Arrays.copyOf(fields, fields.length + trailer.length);
    System.arraycopy(trailer, 0, all, fields.length, trailer.length);
    recording.record(type, MadeRecording.USER, all);
  }
}
