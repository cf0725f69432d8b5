package dev.unspool.pipeline;

import dev.unspool.perfdata.RawRecord;
import dev.unspool.process.Task;

/** The end of the pipeline. It is called in order of time, on the thread that runs the pipeline. */
public interface SampleSink {
  void sample(Sample sample);

  /** A record that is no sample, and the thread that it is about. It is valid during the call. */
  default void other(RawRecord record, Task task) {}

  /** A sink that feeds this one and then another. */
  default SampleSink and(SampleSink second) {
    SampleSink first = this;
    return new SampleSink() {
      @Override
      public void sample(Sample sample) {
        first.sample(sample);
        second.sample(sample);
      }

      @Override
      public void other(RawRecord record, Task task) {
        first.other(record, task);
        second.other(record, task);
      }
    };
  }
}
