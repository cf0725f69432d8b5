package dev.unspool.analysis;

import dev.unspool.elf.Binaries;
import dev.unspool.perfdata.Attr;
import dev.unspool.pipeline.InputMode;
import dev.unspool.pipeline.Sample;
import dev.unspool.profile.StackHealth;
import dev.unspool.stack.End;
import dev.unspool.stack.SampledStack;

/** Counts what only a sample can tell of its stack's health: how the kernel captured it. */
final class CaptureCounter {
  private static final int USUAL_KERNEL_LIMIT = 127;

  private long chains;
  private long brokenChains;
  private long limitedChains;
  private int dumpSize;
  private boolean hasDumps;
  private long shortDumpLead;

  void sample(Sample sample) {
    SampledStack stack = sample.stack();
    if (sample.isUnwound()) {
      hasDumps = hasDumps || sample.fields().hasDump();
    } else if (sample.end() == End.CHAIN_END && stack.firstUser() <= stack.last()) {
      int caller = stack.firstUser() + 1;
      chains++;
      brokenChains += caller <= stack.last() && stack.binary(caller) != Binaries.UNKNOWN ? 0 : 1;
      limitedChains += stack.depth() == USUAL_KERNEL_LIMIT ? 1 : 0;
    }
    if (sample.end() == End.DUMP_EXHAUSTED && sample.fields().hasDump()) {
      int asked = (int) sample.event().attr().get(Attr.Field.SAMPLE_STACK_USER);
      dumpSize = Math.max(dumpSize, asked);
      // The kernel takes off what a record needs for its other fields.
      shortDumpLead += sample.fields().stackSize() < asked - asked / 8 ? 1 : -1;
    }
  }

  StackHealth.Chains chains() {
    return new StackHealth.Chains(chains, brokenChains, limitedChains);
  }

  StackHealth.Dumps dumps(InputMode mode) {
    return new StackHealth.Dumps(shortDumpLead > 0, dumpSize, mode == InputMode.STORED && hasDumps);
  }
}
