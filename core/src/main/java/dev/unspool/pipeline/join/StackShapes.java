package dev.unspool.pipeline.join;

import com.carrotsearch.hppc.LongIntHashMap;

/**
 * Counts the readings that were taken beside each shape of a thread's cut stacks. A shape is the
 * dumped frames, however often each recurs. A rare caller mostly shows as a rare shape, and the
 * readings may all have missed it.
 */
final class StackShapes {
  private static final int MAX_SHAPES = 4096;

  private final LongIntHashMap readings = new LongIntHashMap();
  private int samples;

  void addSample(UserStack stack) {
    if (readings.size() == MAX_SHAPES) {
      readings.clear();
      samples = 0;
    }
    readings.putIfAbsent(stack.shape(), 0);
    samples++;
  }

  void addReading(UserStack stack) {
    readings.addTo(stack.shape(), 1);
  }

  /** Whether the thread has few shapes, and this one has not had its chance to be read. */
  boolean isUnusual(UserStack stack) {
    return samples > Sightings.REPETITIONS * readings.size()
        && readings.get(stack.shape()) < CutStack.SIGHTINGS_OF_READINGS;
  }
}
