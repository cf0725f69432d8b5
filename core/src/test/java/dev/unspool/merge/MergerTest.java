package dev.unspool.merge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unspool.base.TreePath;
import dev.unspool.elf.Binary;
import dev.unspool.elf.Binary.Kind;
import dev.unspool.elf.BuildId;
import dev.unspool.exchange.pprof.PprofImporter;
import dev.unspool.exchange.pprof.PprofWriter;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.AggregateBuilder;
import dev.unspool.profile.BranchCounts;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;
import dev.unspool.stack.SourceFrame;
import dev.unspool.symbol.KernelSource;
import dev.unspool.symbol.Symbolizer;
import dev.unspool.symbol.demangle.Demangler;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

class MergerTest {
  private static final long KERNEL = 0xffff_ffff_9000_0000L;

  private static final BinaryFinder ELSEWHERE = new BinaryFinder(TreePath.ROOT, List.of(), false);

  private static AggregateBuilder builder() {
    return new AggregateBuilder("made", ELSEWHERE);
  }

  private static Aggregate merged(List<Aggregate> inputs) {
    Merger merger = new Merger(Merger.Keeping.FLEET_ADDRESSES, new Symbolizer(ELSEWHERE));
    inputs.forEach(merger::add);
    return merger.result("merged");
  }

  private static byte[] bytes(Aggregate merged) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    PprofWriter.write(merged, Demangler.Form.NAME, out);
    return out.toByteArray();
  }

  private static Aggregate read(byte[] bytes) throws IOException {
    AggregateBuilder builder = builder();
    new PprofImporter().read(new GZIPInputStream(new ByteArrayInputStream(bytes)), builder);
    return builder.build();
  }

  @SafeVarargs
  private static <T> T any(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  /** A machine with its own kernel address and paths, which knows more or less of each frame. */
  private static Aggregate anyInput(Random random) {
    AggregateBuilder builder = builder();
    long text = KERNEL + ((long) random.nextInt(16) << 21);
    builder.symbolizer().kernel().loaded(new KernelSource(null, null, "_text", text));
    Binary module = builder.binary(Kind.MODULE, "[ext4]", new BuildId("dd"));
    boolean isHidden = random.nextInt(4) == 0;
    builder
        .symbolizer()
        .kernel()
        .added(module, isHidden ? 0 : text + 0x10000, isHidden ? -1 : 0x1000);
    Binary[] binaries = {
      builder.binary(Kind.FILE, any(random, "/no/a", "/no/b"), new BuildId("aa")),
      builder.binary(Kind.FILE, "/no/a", new BuildId("bb")),
      builder.binary(Kind.FILE, any(random, "/no/vmlinux", "/no/perf-1.map"), null),
      builder.binary(Kind.KERNEL, "[kernel.kallsyms]", any(random, new BuildId("cc"), null)),
      builder.binary(Kind.JIT, "/no/perf-" + random.nextInt(99) + ".map", null),
      builder.binary(Kind.MEMORY, any(random, "[heap]", "/dev/zero", "[unknown]"), null),
      module
    };
    int[] frames = new int[12];
    for (int i = 0; i < frames.length; i++) {
      Binary binary = any(random, binaries);
      long base = binary == module ? text + 0x10000 : binary.kind() == Kind.KERNEL ? text : 0;
      List<SourceFrame> levels = new ArrayList<>();
      for (int level = random.nextInt(3); level > 0; level--) {
        String function = any(random, "f", "_Z1gv", "a;b \udcff", null);
        levels.add(
            new SourceFrame(function, any(random, "x.c", "", null), random.nextInt(2), 1, 0));
      }
      frames[i] =
          builder.frame(binary, base + random.nextInt(3), any(random, Origin.values()), levels);
    }
    for (int row = random.nextInt(30); row > 0; row--) {
      Metric metric =
          builder.metric(any(random, "a", "a_samples", "b"), any(random, "count", "bytes"));
      int stack = StackTree.EMPTY;
      for (int depth = random.nextInt(4); depth > 0; depth--) {
        stack = builder.push(stack, frames[random.nextInt(frames.length)]);
      }
      Profile.Labels labels =
          new Profile.Labels(
              metric,
              builder.task(row, row, any(random, "x", "", "[unknown]"), any(random, "", "h")),
              row,
              any(random, End.ROOT, End.CHAIN_END, End.NO_TABLE),
              random.nextBoolean());
      boolean isApart = stack == StackTree.EMPTY || random.nextInt(5) == 0;
      int leaf = isApart ? frames[row % 12] : builder.profile().stacks().frame(stack);
      builder.profile().add(labels, leaf, stack, 1 + random.nextInt(3), random.nextInt(9));
      if (random.nextInt(9) == 0) {
        int from = builder.frame(binaries[0], 1 + random.nextInt(3), Origin.SAMPLED);
        int to = builder.frame(binaries[1], 1 + random.nextInt(3), Origin.SAMPLED);
        BranchCounts counts = builder.branches();
        int callers = StackTree.EMPTY;
        for (int depth = random.nextInt(3); depth > 0; depth--) {
          callers = counts.contexts.push(callers, random.nextBoolean() ? from : to);
        }
        counts.branches.add(counts.branches.row(metric.index(), callers, from, to), 2, 9, 1);
        counts.ranges.add(counts.ranges.row(metric.index(), callers, to, from), 1, 7, 0);
      }
    }
    builder.lost(random.nextInt(2));
    return builder.build();
  }

  /** Merges through stored profiles, in a tree of any shape. */
  private static byte[] inAnyGroups(List<Aggregate> inputs, Random random) throws IOException {
    if (inputs.size() == 1 || random.nextInt(4) == 0) {
      return bytes(merged(inputs));
    }
    int split = 1 + random.nextInt(inputs.size() - 1);
    Aggregate left = read(inAnyGroups(inputs.subList(0, split), random));
    Aggregate right = read(inAnyGroups(inputs.subList(split, inputs.size()), random));
    return bytes(merged(List.of(left, right)));
  }

  private static long period(Aggregate aggregate) {
    return IntStream.range(0, aggregate.profile().rowCount())
        .mapToLong(aggregate.profile()::period)
        .sum();
  }

  @Test
  void noOrderOrGroupingChangesAByte() throws IOException {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      List<Aggregate> inputs =
          new ArrayList<>(Stream.generate(() -> anyInput(random)).limit(6).toList());
      byte[] flat = bytes(merged(inputs));
      Collections.shuffle(inputs, random);

      assertThat(inAnyGroups(inputs, random)).as("seed %d", seed).isEqualTo(flat);
      assertThat(period(read(flat))).isEqualTo(inputs.stream().mapToLong(MergerTest::period).sum());
    }
  }

  private static Aggregate oneSample(String path, long text, List<SourceFrame> names, long period) {
    AggregateBuilder builder = builder();
    builder.symbolizer().kernel().loaded(new KernelSource(null, null, "_text", text));
    Binary program = builder.binary(Kind.FILE, path, new BuildId("aa"));
    Binary kernel = builder.binary(Kind.KERNEL, "[kernel.kallsyms]", new BuildId("cc"));
    int stack = builder.push(StackTree.EMPTY, builder.frame(program, 7, Origin.TABLE, names));
    stack = builder.push(stack, builder.frame(kernel, text + 9, Origin.SAMPLED));
    builder.add(
        builder.labels(builder.metric("e", "count"), builder.anyTask(), 0), stack, 1, period);
    return builder.build();
  }

  @Test
  void oneBuildIsOneWhateverItsPathAndLoadAddress() {
    List<SourceFrame> named = List.of(new SourceFrame("f", "f.c", 1, 0, 0));
    Aggregate sum =
        merged(
            List.of(
                oneSample("/no/b", KERNEL, named, 2),
                oneSample("/no/a", KERNEL + 0x200000, List.of(), 3)));

    assertThat(sum.profile().rowCount()).isOne();
    assertThat(sum.profile().period(0)).isEqualTo(5);
    StackTree stacks = sum.profile().stacks();
    int caller = stacks.frame(stacks.caller(sum.profile().stack(0)));
    assertThat(sum.names(null, true).levels(caller)).isEqualTo(named);
    assertThat(sum.frames().address(sum.profile().leaf(0))).isEqualTo(0xffff_ffff_8100_0009L);
  }

  @Test
  void aTotalNeverWrapsAround() {
    Aggregate heavy = oneSample("/no/a", KERNEL, List.of(), Long.MAX_VALUE);
    assertThatThrownBy(() -> merged(List.of(heavy, heavy))).hasMessageContaining("63 bits");
  }
}
