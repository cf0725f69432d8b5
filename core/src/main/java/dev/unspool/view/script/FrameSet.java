package dev.unspool.view.script;

import dev.unspool.pipeline.Sample;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.profile.Names;
import dev.unspool.symbol.demangle.Demangler;
import java.util.BitSet;
import java.util.Set;
import java.util.function.IntPredicate;

/** The frames that an option names. As a filter it takes the samples that fell in one of them. */
public final class FrameSet implements SampleFilter {
  private final Names names;
  private final IntPredicate test;
  private final BitSet tested = new BitSet();
  private final BitSet members = new BitSet();

  private FrameSet(Names names, IntPredicate test) {
    this.names = names;
    this.test = test;
  }

  public static FrameSet inBinaries(Names names, Set<String> wanted) {
    return new FrameSet(names, frame -> names.frames().binary(frame).isAmong(wanted));
  }

  public static FrameSet inFunctions(Names names, Set<String> wanted) {
    return new FrameSet(names, frame -> Demangler.isAmong(names.of(frame).function(), wanted));
  }

  boolean contains(int frame) {
    if (!tested.get(frame)) {
      tested.set(frame);
      members.set(frame, test.test(frame));
    }
    return members.get(frame);
  }

  @Override
  public boolean accepts(Sample sample) {
    long ip = sample.fields().ip();
    return contains(names.frames().intern(sample.mappingAt(ip), ip));
  }
}
