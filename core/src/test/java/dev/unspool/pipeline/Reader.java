package dev.unspool.pipeline;

import dev.unspool.analysis.Analysis;
import dev.unspool.base.MappedFile;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.perfdata.PerfData;
import dev.unspool.stack.SampledStack;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Runs a recording through the pipeline, and describes each sample. */
final class Reader {
  private final Analysis analysis;

  Reader(PerfData data) {
    analysis = new Analysis(data, BinaryFinder.local(), null, null);
  }

  Reader(byte[] recording) {
    this(
        PerfData.of(
            MappedFile.of(ByteBuffer.allocateDirect(recording.length).put(recording).flip())));
  }

  <T> List<T> each(Function<Sample, T> description) {
    List<T> found = new ArrayList<>();
    analysis.run(
        StackOptions.WHOLE, SampleFilter.ALL, s -> found.add(description.apply(s)), _ -> {});
    return found;
  }

  List<Long> times() {
    return each(sample -> sample.fields().time());
  }

  /** Each sample as its thread's name and the place of its instruction. */
  List<String> places() {
    return each(
        sample ->
            "%s %s+%x"
                .formatted(
                    sample.task().comm(),
                    analysis.binaries().get(sample.stack().binary(SampledStack.LEAF)),
                    sample.stack().relative(SampledStack.LEAF)));
  }

  static <T> List<T> stack(Sample sample, BiFunction<Sample, Integer, T> description) {
    List<T> frames = new ArrayList<>();
    for (int frame = 0; frame < sample.stack().depth(); frame++) {
      frames.add(description.apply(sample, frame));
    }
    return frames;
  }

  static List<Long> addresses(Sample sample) {
    return stack(sample, (s, frame) -> s.stack().address(frame));
  }

  Analysis analysis() {
    return analysis;
  }

  List<String> warnings() {
    return analysis.data().damage().warnings();
  }
}
