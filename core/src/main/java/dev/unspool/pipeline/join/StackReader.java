package dev.unspool.pipeline.join;

import dev.unspool.base.Extent;
import java.util.List;

/** Reads the stacks of running threads. */
public interface StackReader extends AutoCloseable {
  /**
   * Reads a part of a stack once, for the side effect. The kernel's copy of a stack ends at the
   * first page that is not present, such as one in a large buffer, and a read makes it present.
   */
  void pageIn(int tid, Extent part);

  /**
   * Has a part of a stack read again and again, and a slot of it watched for writes, until this has
   * not been asked for a while.
   */
  void watch(int tid, Extent part, long slot);

  /** Adds the readings of a thread that have not been taken yet, the oldest first. */
  void takeReadings(int tid, List<StackReading> into);

  @Override
  void close();
}
