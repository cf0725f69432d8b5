package dev.unspool.record.store;

import dev.unspool.perfdata.Features;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.pipeline.Sample;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Where a {@link Store} puts its records: straight into files, or first into a flight recorder. */
interface Outlet {
  /** The buffer at whose position the caller puts one whole record. */
  ByteBuffer room() throws IOException;

  /** Hears of a sample that has been put. */
  void note(Sample sample);

  /** Hears of any other record that has been put. */
  void note(RawRecord record);

  /** Counts up whenever the records so far may come to lie in another file than the next ones. */
  int stretch();

  /** Writes what waits in a buffer, so that it outlasts a recorder that is killed. */
  default void flush() throws IOException {}

  /** Whether it is time for another file. */
  boolean isDue();

  /** Whether the files have reached a size in all. */
  boolean reaches(long bytes) throws IOException;

  /** Completes a file, and goes on. */
  void switchOutput() throws IOException;

  void finish(Features late) throws IOException;
}
