package dev.unspool.record.step;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.isa.Architectures;
import dev.unspool.isa.Memory;
import dev.unspool.isa.Stepping;
import dev.unspool.record.event.BranchFilter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Loops of x86-64 code, with made-up registers and times in the place of a thread. */
class BranchRatesTest {
  private static final long START = 0x10000;
  private static final int RAX = 8 * 10;
  private static final long INTERVAL = 1_000_000;
  private static final int SAMPLES = 400;

  /** add $4, %rax; jmp back */
  private static final String COUNTING = "4883c004ebfa";

  /** mov (%rax), %rax; jmp back */
  private static final String CHASING = "488b00ebfb";

  @BeforeAll
  static void isOnX86() {
    assumeTrue(System.getProperty("os.arch").equals("amd64"), "the code is that of x86-64");
  }

  /** Each word of data points a page further. */
  private static BranchTrace traceOf(String code, long rax) {
    Stepping isa = Architectures.host().stepping();
    Memory memory =
        (address, size) ->
            address == START
                ? ByteBuffer.wrap(HexFormat.of().parseHex(code))
                : ByteBuffer.allocate(size)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putLong(0, address + 4096);
    ByteBuffer registers = ByteBuffer.allocate(isa.registersSize() + isa.floatsSize());
    registers.put(isa.registersAt(START, 0)).order(ByteOrder.nativeOrder()).putLong(RAX, rax);
    BranchTrace trace = new BranchTrace(isa, memory, BranchFilter.ANY, 32);
    assertThat(trace.plan(registers) && trace.foreseesAll()).isTrue();
    trace.accept();
    return trace;
  }

  /** The branches that all samples stand for, given the turns that the counter shows at each. */
  private static double branchesOf(IntToLongFunction turns) {
    BranchRates rates = new BranchRates();
    double sum = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
      BranchTrace trace = traceOf(COUNTING, 4 * turns.applyAsLong(sample));
      sum += rates.estimate(1, 1, INTERVAL, trace.usualRate(), trace.loop()).branches();
    }
    return sum;
  }

  @Test
  void aLongLoopCountsItsOwnTurnsHoweverSlowItIs() {
    for (long turns : new long[] {20_000, 300_000, 5_000_000}) {
      assertThat(branchesOf(sample -> turns * sample))
          .isCloseTo((double) (turns * SAMPLES), withinPercentage(2));
    }
  }

  @Test
  void aLoopMayBeginAgainNowAndThen() {
    assertThat(branchesOf(sample -> 50_000L * (sample % 10)))
        .isCloseTo(50_000.0 * SAMPLES, withinPercentage(2));
  }

  @Test
  void aLoopThatBeginsAgainBetweenSamplesIsNotTakenForSlow() {
    SplittableRandom random = new SplittableRandom(1);
    double usual = traceOf(COUNTING, 0).usualRate() * INTERVAL * SAMPLES;
    for (int trial = 0; trial < 20; trial++) {
      assertThat(branchesOf(_ -> random.nextLong(1000))).isCloseTo(usual, withinPercentage(2));
    }
  }

  @Test
  void aChaseOfPointersIsTakenForSlow() {
    BranchTrace chase = traceOf(CHASING, 1 << 20);
    BranchTrace count = traceOf(COUNTING, 0);
    assertThat(chase.isScattered()).isTrue();
    assertThat(count.isScattered()).isFalse();
    assertThat(count.usualRate()).isGreaterThan(20 * chase.usualRate());
  }
}
