package dev.unspool.view.header;

import dev.unspool.analysis.Analysis;
import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.pipeline.Sample;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.stack.SampledStack;
import dev.unspool.view.Output;
import java.util.BitSet;
import java.util.Map;

/** A recording's binaries with their build ids, as {@code perf buildid-list} prints them. */
public final class BuildIdList implements SampleSink {
  private static final int ID_WIDTH = 40;

  private final Analysis analysis;
  private final boolean onlyHits;
  private final BitSet hits = new BitSet();

  public BuildIdList(Analysis analysis, boolean onlyHits) {
    this.analysis = analysis;
    this.onlyHits = onlyHits;
  }

  /** A recording without a list of its own may still have build ids in its mappings. */
  public boolean needsRecords() {
    return onlyHits || analysis.header().buildIds().isEmpty();
  }

  @Override
  public void sample(Sample sample) {
    hits.set(sample.stack().binary(SampledStack.LEAF));
  }

  public void print(Output out) {
    if (!needsRecords()) {
      for (Map.Entry<String, byte[]> entry : analysis.header().buildIds().entrySet()) {
        line(BuildId.of(entry.getValue()).hex(), entry.getKey(), out);
      }
      return;
    }
    for (Binary binary : analysis.binaries().all()) {
      BuildId id = binary.buildId();
      boolean isHit = hits.get(binary.number()) && binary.number() != Binaries.UNKNOWN;
      if (isHit || (!onlyHits && id != null)) {
        line(id == null ? "" : id.hex(), binary.name(), out);
      }
    }
  }

  private static void line(String id, String name, Output out) {
    out.text(id, -ID_WIDTH).put(' ').name(name).put('\n');
  }
}
