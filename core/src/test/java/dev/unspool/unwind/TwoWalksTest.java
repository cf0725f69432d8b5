package dev.unspool.unwind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.isa.Decoder;
import dev.unspool.process.AddressSpace;
import dev.unspool.stack.End;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On stacks of random words, whatever the fast walk decides is what the general walk finds. */
class TwoWalksTest {
  private static final int SAMPLES = 3000;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gcc -O2",
        "i686-linux-gnu-gcc -O2",
        "aarch64-linux-gnu-gcc -O2 -mbranch-protection=pac-ret",
        "arm-linux-gnueabihf-gcc -O2 -funwind-tables"
      })
  void theWalksAgree(String compiler, @TempDir Path folder) {
    Built program = Built.from(folder, compiler, "shapes.c");
    List<Long> code = program.instructions(".*");
    Decoder decoder = program.code().analyser.decoder();
    long mode = program.architecture.modeBit();
    List<Long> afterCalls =
        code.stream().map(at -> at | mode).filter(at -> decoder.callBefore(at) != null).toList();
    AddressSpace space = program.space();
    Tables tables = Tables.ofFiles();
    SiteCache cache = new SiteCache(tables);

    Unwinder general = new Unwinder(tables);
    Random random = new Random(1);
    int decided = 0;
    for (int i = 0; i < SAMPLES; i++) {
      long[] stack = new long[random.nextInt(200)];
      for (int at = 0; at < stack.length; at++) {
        stack[at] = random.nextInt(4) == 0 ? word(random, code, program) : pick(random, afterCalls);
      }
      Map<Integer, Long> registers = new HashMap<>();
      registers.put(program.architecture.fp(), word(random, code, program));
      registers.put(program.architecture.lr(), word(random, code, program));
      Snapshot snapshot = program.snapshot(code.get(random.nextInt(code.size())), registers, stack);
      cache.use(snapshot);
      int limit = 1 + random.nextInt(12);
      Frames fast = new Frames();
      Frames slow = new Frames();
      End fastEnd = FastWalk.walk(cache, space, snapshot, limit, fast);
      List<String> trace = new ArrayList<>();
      End slowEnd = general.unwind(space, snapshot, limit, slow, trace::add);
      assertThat(slow.size()).isBetween(1, limit);
      assertThat(trace.getLast()).isEqualTo("end: " + slowEnd.label());
      if (fastEnd != null) {
        assertThat(describe(fast, fastEnd)).as("%s", trace).isEqualTo(describe(slow, slowEnd));
        decided += fast.size() > 1 ? 1 : 0;
      }
    }
    assertThat(decided).isGreaterThan(SAMPLES / 20);
  }

  private static long pick(Random random, List<Long> addresses) {
    return addresses.get(random.nextInt(addresses.size()));
  }

  private static long word(Random random, List<Long> code, Built program) {
    return switch (random.nextInt(10)) {
      case 0 -> random.nextInt(3);
      case 1, 2 -> Built.STACK + 8L * random.nextInt(-20, 200);
      default -> code.get(random.nextInt(code.size())) | program.architecture.modeBit();
    };
  }

  private static String describe(Frames frames, End end) {
    StringBuilder text = new StringBuilder(end.label());
    for (int i = 0; i < frames.size(); i++) {
      text.append(
          " %x/%x/%s".formatted(frames.address(i), frames.stackPointer(i), frames.origin(i)));
    }
    return text.toString();
  }
}
