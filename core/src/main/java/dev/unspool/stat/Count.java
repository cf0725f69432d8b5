package dev.unspool.stat;

/**
 * What a counter has counted, with the nanoseconds for which it was enabled, and those of them for
 * which it had a place in the hardware.
 */
record Count(double value, long enabled, long running) {
  static final Count NONE = new Count(0, 0, 0);

  Count plus(Count other) {
    return new Count(value + other.value, enabled + other.enabled, running + other.running);
  }

  Count times(double factor) {
    return new Count(value * factor, enabled, running);
  }

  /** The estimate for all the time that it was enabled, if it was watching for so long. */
  Count scaled(long watched) {
    return watched == 0 || watched >= enabled ? this : times((double) enabled / watched);
  }

  double percentRunning() {
    return running == enabled ? 100 : 100.0 * running / enabled;
  }
}
