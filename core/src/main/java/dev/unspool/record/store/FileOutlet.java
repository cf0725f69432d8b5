package dev.unspool.record.store;

import dev.unspool.perfdata.Features;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.pipeline.Sample;
import dev.unspool.record.mapping.LiveTasks;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Writes records as they come. */
final class FileOutlet implements Outlet {
  private final OutputParts parts;
  private final @Nullable LiveTasks living;
  private OutputPart part;
  private int stretch;

  FileOutlet(OutputParts parts, Storage.Rotation rotation) throws IOException {
    this.parts = parts;
    living = rotation.isOn() ? new LiveTasks() : null;
    part = parts.begin(null);
  }

  @Override
  public ByteBuffer room() throws IOException {
    return part.writer().room();
  }

  @Override
  public void note(Sample sample) {
    part.note(sample);
  }

  @Override
  public void note(RawRecord record) {
    if (living != null) {
      living.apply(record);
    }
  }

  @Override
  public int stretch() {
    return stretch;
  }

  @Override
  public void flush() throws IOException {
    part.writer().flush();
  }

  @Override
  public boolean isDue() {
    return part.isDue();
  }

  /** What waits in the buffer may yet be compressed. */
  @Override
  public boolean reaches(long bytes) throws IOException {
    if (parts.bytes() + part.writer().size() + room().position() >= bytes) {
      part.writer().flush();
    }
    return parts.bytes() + part.writer().size() >= bytes;
  }

  @Override
  public void switchOutput() throws IOException {
    parts.finish(part, new Features());
    part = parts.begin(living);
    stretch++;
  }

  @Override
  public void finish(Features late) throws IOException {
    parts.finish(part, late);
  }
}
