package dev.unspool.pipeline;

import dev.unspool.perfdata.RawRecord;
import dev.unspool.process.Task;

/**
 * The end of the pipeline. It is called in order of time, on the thread that runs the pipeline. No
 * other core can share that thread's work, so a busy sink has the workers {@link #prepare} samples.
 */
public interface SampleSink {
  void sample(Sample sample);

  /** A record that is no sample, and the thread that it is about. It is valid during the call. */
  default void other(RawRecord record, Task task) {}

  /** It has been given all that a pipe has brought so far, and more may be long in coming. */
  default void caughtUp() {}

  /**
   * The sink of one batch, which holds what is prepared for that batch's samples. It is made once,
   * and used over again with the batch.
   */
  default SampleSink forBatch() {
    return this;
  }

  /** Tells the sink of a batch, on the pipeline's thread, that the batch goes to a worker now. */
  default void beforePreparing() {}

  /**
   * Shows a sample to the sink of its batch ahead of time, on a worker. This may change only that
   * sink, and read only what no other thread changes. The sample comes to {@link #sample} later,
   * where the result holds if it {@linkplain Sample#isPrepared still is as it was}.
   */
  default void prepare(Sample sample) {}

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

      @Override
      public void caughtUp() {
        first.caughtUp();
        second.caughtUp();
      }

      @Override
      public SampleSink forBatch() {
        return first.forBatch().and(second.forBatch());
      }

      @Override
      public void beforePreparing() {
        first.beforePreparing();
        second.beforePreparing();
      }

      @Override
      public void prepare(Sample sample) {
        first.prepare(sample);
        second.prepare(sample);
      }
    };
  }
}
