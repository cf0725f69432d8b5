package dev.unspool.analysis;

import dev.unspool.pipeline.Sample;
import java.util.Map;

/** Gives samples the labels that they have beyond their event, thread and CPU. */
public interface Labeller {
  /** No lambda: the JVM's cache cannot hold one that an interface makes as it is initialised. */
  Labeller NONE =
      new Labeller() {
        @Override
        public Map<String, String> of(Sample sample) {
          return Map.of();
        }
      };

  /** Those at its start. */
  Map<String, String> of(Sample sample);

  /** For a sample that lasts, the first time after the given one at which its labels differ. */
  default long nextChange(Sample sample, long time) {
    return Long.MAX_VALUE;
  }

  /** Hears of a wake-up before the wait that it ends. */
  default void noteWakeup(Sample wakeup) {}
}
