package dev.unspool.isa;

import java.nio.ByteBuffer;

/** The memory of a live thread. */
public interface Memory {
  /** As much as is readable, from position 0. The buffer holds until the next call. */
  ByteBuffer read(long address, int size);
}
