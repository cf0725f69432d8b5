package dev.unspool.exchange;

import dev.unspool.profile.AggregateBuilder;
import java.io.IOException;
import java.io.InputStream;

/** Reads one format of ready-made stacks. */
public interface Importer {
  /** How much of an input {@link #recognises} sees, unless there is less. */
  int PREVIEW = 64 << 10;

  /** What messages call its inputs, as in "folded stacks". */
  String name();

  boolean recognises(byte[] start);

  /**
   * Reads an unpacked input from its first byte.
   *
   * @throws dev.unspool.base.Malformed with the place and the cause
   */
  void read(InputStream in, AggregateBuilder into) throws IOException;
}
