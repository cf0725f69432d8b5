package dev.unspool.profile;

/** Chooses samples before any work is spent on their stacks, which it therefore cannot see. */
public interface SampleFilter {
  SampleFilter ALL = _ -> true;

  boolean accepts(Sample sample);

  default SampleFilter and(SampleFilter other) {
    return sample -> accepts(sample) && other.accepts(sample);
  }
}
