package dev.unspool.archive;

import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.pipeline.Sample;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.process.Mapping;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.Names;
import dev.unspool.stack.SampledStack;

/**
 * Asks for every name that a command could show of a recording. The files that this opens are the
 * ones to pack.
 */
public final class NeededFiles implements SampleSink {
  /** An address that lies in the kernel's mapping on every architecture, and in no process's. */
  private static final long IN_KERNEL = -2;

  private final Names names;
  private final FrameTable frames;
  private int named;

  public NeededFiles(Names names) {
    this.names = names;
    frames = names.frames();
  }

  @Override
  public void sample(Sample sample) {
    for (int frame = SampledStack.LEAF; frame < sample.stack().depth(); frame++) {
      frames.intern(sample.stack(), frame);
    }
    SampleRecord fields = sample.fields();
    for (int i = 0; i < fields.branchCount(); i++) {
      add(sample, fields.branchFrom(i));
      add(sample, fields.branchTo(i));
    }
    if (sample.event().attr().get(Attr.Field.TYPE) == Event.TRACEPOINT) {
      add(sample, IN_KERNEL); // its fields may point at the kernel's functions
    }
    for (; named < frames.size(); named++) {
      var _ = names.of(named);
      var _ = names.source(named);
    }
    if (fields.address() != 0) {
      Mapping mapping = sample.mappingAt(fields.address());
      var _ = mapping == null ? null : mapping.binary().image();
    }
  }

  private void add(Sample sample, long address) {
    frames.intern(sample.mappingAt(address), address);
  }
}
