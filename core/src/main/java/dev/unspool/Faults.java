package dev.unspool;

import dev.unspool.base.Failure;
import java.io.IOException;
import java.util.function.Supplier;

/** Turns the failures within into what callers are promised. */
final class Faults {
  private Faults() {}

  static <T> T checked(Supplier<T> work) throws IOException {
    try {
      return work.get();
    } catch (Failure failure) {
      throw new IOException(failure.message(), failure);
    }
  }
}
