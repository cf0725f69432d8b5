package dev.unspool.cli;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Context;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SampleType;
import dev.unspool.testing.MadeRecording;
import dev.unspool.testing.Tools;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Few machines record branches, so the recordings are made up, around a real library. */
class BranchTest {
  private static final long BASE = 0x7000_0000L;
  private static final long ANY = 1 << 3;
  private static final long CALL_STACK = 1 << 11 | 1 << 17;
  private static final long MISSED = 1;
  private static final long PREDICTED = 2;
  private static final long STACKS = SampleType.CALLCHAIN | SampleType.BRANCH_STACK;

  @TempDir static Path folder;
  private static final Map<Character, Long> FUNCTIONS = new HashMap<>();

  private long time = 1000;

  /** Functions a to h, each of 32 bytes. */
  @BeforeAll
  static void build() {
    require("gcc", "nm", "perf");
    StringBuilder source = new StringBuilder();
    for (char name = 'a'; name <= 'h'; name++) {
      source.append(".type %1$s,%%function\n%1$s: .skip 32\n.size %1$s,32\n".formatted(name));
    }
    write(folder, "made.s", source.toString());
    sh(folder, "gcc -shared -nostdlib -o made.so made.s; nm made.so | grep ' [a-h]$'")
        .lines()
        .forEach(line -> FUNCTIONS.put(line.charAt(19), BASE + Long.parseLong(line, 0, 16, 16)));
  }

  /** As in {@code b12}. */
  private static long at(String place) {
    return FUNCTIONS.get(place.charAt(0)) + Integer.parseInt(place.substring(1));
  }

  private static MadeRecording recording(long fields, long filter) {
    return new MadeRecording()
        .event(fields, 0)
        .with(Field.BRANCH_SAMPLE_TYPE, filter)
        .feature(Feature.BRANCH_STACK)
        .side(RecordType.COMM, MadeRecording.USER, 7, 1, 7, 7, "made")
        .mmap(7, 2, BASE, 1 << 20, folder.resolve("made.so").toString());
  }

  private static byte[] words(long... values) {
    ByteBuffer bytes = ByteBuffer.allocate(8 * values.length).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asLongBuffer().put(values);
    return bytes.array();
  }

  /** Each is FROM>TO, the newest first. All have the same flags. */
  private static byte[] entries(String branches, long flags) {
    return words(
        Arrays.stream(branches.split(" ", -1))
            .map(branch -> branch.split(">", -1))
            .flatMapToLong(ends -> LongStream.of(at(ends[0]), at(ends[1]), flags))
            .toArray());
  }

  private void add(MadeRecording made, long event, String ip, String branches, long flags) {
    byte[] entries = entries(branches, flags);
    made.sample(event, 7, time += 1000, at(ip), entries.length / 24L, entries);
  }

  /** The chain's leaf has skidded, as with a precise event. */
  private void addCalls(MadeRecording made, String ip, long slot, String calls) {
    byte[] entries = entries(calls, 0);
    byte[] chain = words(2, Context.USER, at("h30"));
    made.sample(1, 7, time += 1000, at(ip), chain, entries.length / 24L, slot, entries);
  }

  private static void save(MadeRecording made) throws IOException {
    Files.write(folder.resolve("perf.data"), made.asFile(8));
  }

  private static List<String> rows(String command) {
    return sh(folder, command)
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(line -> line.strip().replaceAll(" +", " "))
        .toList();
  }

  @Test
  void scriptPrintsEveryFlag() throws IOException {
    MadeRecording made = recording(SampleType.BRANCH_STACK, ANY);
    add(made, 1, "a0", "a4>b0", PREDICTED | 65535 << 4 | 4 << 20);
    add(made, 1, "a0", "b8>a9", MISSED | 4 | 8 | 6 << 20);
    add(made, 1, "a0", "b8>a9", 15 << 20 | 1 << 26);
    save(made);
    for (String fields : List.of("brstack", "brstacksym", "brstacksym,dso", "ip,brstack,dso")) {
      assertThat(sh(folder, "unspool script -F " + fields))
          .isEqualTo(sh(folder, "perf script -F " + fields));
    }

    add(made, 1, "a0", "a1>a2", PREDICTED | 1 << 20 | 1 << 24 | 1L << 33);
    save(made);
    assertThat(rows("unspool script -F brstacksym"))
        .containsExactly(
            "a+0x4/b+0x0/P/-/-/65535/CALL",
            "b+0x8/a+0x9/M/X/A/0/RET",
            "b+0x8/a+0x9/-/-/-/0/FAULT_DATA",
            "a+0x1/a+0x2/PN/-/-/0/COND/SPEC_WRONG_PATH");
    assertThat(rows("unspool script -F brstackoff").getFirst())
        .startsWith("0x%x/0x%x/P".formatted(at("a4") - BASE, at("b0") - BASE));
  }

  @Test
  void branchesAreCutToTheirEventsDepthOnlyIfAsked() throws IOException {
    MadeRecording made = recording(SampleType.BRANCH_STACK, ANY).with(Field.SAMPLE_MAX_STACK, 1);
    made.event(SampleType.BRANCH_STACK, 0).with(Field.BRANCH_SAMPLE_TYPE, ANY);
    add(made, 1, "a0", "a4>b0 c4>a0", 0);
    add(made, 2, "a0", "a4>b0 c4>a0", 0);
    save(made);
    String newest = "a+0x4/b+0x0/-/-/-/0/";
    String both = newest + " c+0x4/a+0x0/-/-/-/0/";
    assertThat(rows("unspool script -F brstacksym")).containsExactly(both, both);
    assertThat(rows("unspool script -F brstacksym --event-depth")).containsExactly(newest, both);
    assertThat(rows("unspool report -s symbol_from --event-depth"))
        .containsExactly("100.00% [.] a", "50.00% [.] a", "50.00% [.] c");
    assertThat(rows("unspool trim -o small.data && perf script -i small.data -F brstacksym"))
        .containsExactly(newest, both);
  }

  @Test
  void callStacksStartAtTheSampledInstructionAndAreStitchedBySlot() throws IOException {
    MadeRecording made = recording(STACKS, CALL_STACK);
    addCalls(made, "d1", 2, "c5>d0 b5>c0 a5>b0");
    addCalls(made, "f1", 0, "e5>f0 d5>e0 c5>d0"); // the ring has wrapped
    addCalls(made, "h1", 2, "g5>h0 f5>g0 e5>f0");
    addCalls(made, "h1", 1, "g5>h0 f5>g0 e5>f0"); // the same calls at another depth
    save(made);
    assertThat(run(folder, "unspool script --stitch-lbr").err()).contains("size of the processor");

    save(made.feature(Feature.CPU_PMU_CAPABILITIES, 1, 16, "branches", 8, "4"));
    assertThat(Stacks.printedBy("unspool script", folder))
        .containsExactly("d c b a", "f e d c", "h g f e", "h g f e");
    assertThat(Stacks.printedBy("unspool script --stitch-lbr", folder))
        .containsExactly("d c b a", "f e d c b a", "h g f e d c b a", "h g f e");
    assertThat(rows("unspool script --stitch-lbr -F ip,origin | awk '{print $2}'").subList(4, 10))
        .containsExactly(
            "sampled", "branch-record", "branch-record", "branch-record", "joined", "joined");
    assertThat(Stacks.printedBy("unspool script --stitch-lbr --max-stack 5", folder))
        .contains("f e d c b");
    assertThat(Stacks.printedBy("unspool script --stitch-lbr --strict", folder))
        .contains("f e d c");
    assertThat(rows("unspool report --stitch-lbr -g none -s sym")).contains("75.00% 0.00% [.] a");
  }

  /** A walk up and down one chain of calls, through a ring that loses what a call overwrites. */
  @Test
  void stitchesTheTrueCallersAtLeastAsFarAsPerf() throws IOException {
    String chain = "abcdefgh";
    int ringSize = 4;
    Random random = new Random(1);
    MadeRecording made = recording(STACKS, CALL_STACK);
    for (int step = 0, depth = 0, held = 0; step < 400; step++) {
      int move = depth == 0 || (depth < 7 && random.nextInt(5) < 3) ? 1 : -1;
      depth += move;
      held = Math.clamp(held + move, 0, ringSize);
      List<String> calls = new ArrayList<>();
      for (int callee = depth; callee > depth - held; callee--) {
        calls.add(chain.charAt(callee - 1) + "5>" + chain.charAt(callee) + "0");
      }
      if (held > 0 && random.nextBoolean()) {
        addCalls(made, chain.charAt(depth) + "1", depth % ringSize, String.join(" ", calls));
      }
    }
    save(made.feature(Feature.CPU_PMU_CAPABILITIES, 1, 16, "branches", 8, "" + ringSize));

    List<String> ours = Stacks.printedBy("unspool script --stitch-lbr", folder);
    List<String> perfs = Stacks.printedBy("perf script --stitch-lbr", folder);
    assertThat(ours).contains("h g f e d c b a").allMatch("h g f e d c b a"::contains);
    assertThat(perfs).hasSameSizeAs(ours).contains("h g f e d c b a");
    for (int i = 0; i < ours.size(); i++) {
      assertThat(ours.get(i)).startsWith(perfs.get(i));
    }
  }

  @Test
  void aRecursionIsNotStitchedBecauseItsDepthIsUnknown() throws IOException {
    MadeRecording made = recording(STACKS, CALL_STACK);
    addCalls(made, "b1", 3, "b5>b0 b5>b0 b5>b0 a5>b0");
    addCalls(made, "b1", 1, "b5>b0 b5>b0 b5>b0 b5>b0"); // 6 calls deep, or 10, or 14
    save(made.feature(Feature.CPU_PMU_CAPABILITIES, 1, 16, "branches", 8, "4"));
    assertThat(Stacks.printedBy("unspool script --stitch-lbr", folder))
        .containsExactly("b b b b a", "b b b b b");
  }

  @Test
  void theTableOfBranchesIsPerfs() throws IOException {
    MadeRecording made = recording(SampleType.BRANCH_STACK, ANY);
    add(made, 1, "a0", "a4>b0 a4>b0 a4>b0 a4>b0 c4>a0", PREDICTED | 3 << 4);
    add(made, 1, "a0", "a4>b0 a4>b0 d4>d0 d4>d0 d4>d0", MISSED | 20 << 4);
    save(made);
    for (String options :
        List.of(
            "", "-n -s dso_from,dso_to,mispredict,in_tx,abort,cycles", "-s addr_from,addr_to")) {
      assertThat(rows("unspool report -b " + options))
          .containsExactlyInAnyOrderElementsOf(rows("perf report --stdio -b " + options));
    }
    assertThat(rows("unspool report -s symbol_from,mispredict"))
        .containsExactly("40.00% [.] a N", "30.00% [.] d Y", "20.00% [.] a Y", "10.00% [.] c N");
    assertThat(rows("unspool report --no-branch-stack -s sym")).containsExactly("100.00% [.] a");
    assertThat(run(folder, "unspool report -b --focus a").err()).contains("not for branches");
  }

  @Test
  void aHistoryFoldsLoopsAndGoesOnWithTheCallersThatItHasNotShown() throws IOException {
    MadeRecording made = recording(STACKS, ANY);
    byte[] chain = words(4, Context.USER, at("c6"), at("b10"), at("a10"));
    for (long flags : new long[] {PREDICTED | 2 << 4, MISSED | 4 << 4}) {
      made.sample(
          1, 7, time += 1000, at("c6"), chain, 4L, entries("c9>c4 c9>c4 c9>c4 b5>c0", flags));
    }
    save(made);
    assertThat(rows("unspool report --branch-history -s sym"))
        .containsExactly(
            "100.00% [.] c",
            "|",
            "---c +4",
            "c +9 (predicted:50.0% cycles:3 iter:3 avg_cycles:3)",
            "c +0",
            "b +5 (predicted:50.0% cycles:3)",
            "a +10");
  }

  @Test
  void aRecordingWithoutBranchesIsRefused() throws IOException {
    save(new MadeRecording().event(0, 0).sample(1, 7, 5, BASE));
    for (String option : List.of("-b", "--branch-history", "-s cycles")) {
      Tools.Result result = run(folder, "unspool report " + option);
      assertThat(result.status()).isEqualTo(1);
      assertThat(result.err()).contains("record with -b");
    }
  }
}
