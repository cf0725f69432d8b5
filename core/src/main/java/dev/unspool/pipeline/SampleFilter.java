package dev.unspool.pipeline;

import dev.unspool.perfdata.RawRecord;
import dev.unspool.process.Task;

/** Chooses samples before any work is spent on their stacks, which it therefore cannot see. */
public interface SampleFilter {
  /** No lambda: the JVM's cache cannot hold one that an interface makes as it is initialised. */
  SampleFilter ALL =
      new SampleFilter() {
        @Override
        public boolean accepts(Sample sample) {
          return true;
        }
      };

  boolean accepts(Sample sample);

  /** Hears of each record that is no sample, in its place among the samples. */
  default void other(RawRecord record, Task task) {}

  /** Gives a sink the chosen parts of an accepted sample that {@linkplain Sample#lasts lasts}. */
  default void passParts(Sample sample, SampleSink sink) {
    sink.sample(sample);
  }

  default SampleFilter and(SampleFilter second) {
    SampleFilter first = this;
    return new SampleFilter() {
      @Override
      public boolean accepts(Sample sample) {
        return first.accepts(sample) && second.accepts(sample);
      }

      @Override
      public void other(RawRecord record, Task task) {
        first.other(record, task);
        second.other(record, task);
      }

      @Override
      public void passParts(Sample sample, SampleSink sink) {
        first.passParts(sample, part -> second.passParts(part, sink));
      }
    };
  }
}
