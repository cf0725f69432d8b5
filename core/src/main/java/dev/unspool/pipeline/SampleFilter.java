package dev.unspool.pipeline;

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

  default SampleFilter and(SampleFilter other) {
    return sample -> accepts(sample) && other.accepts(sample);
  }
}
