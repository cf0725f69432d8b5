package dev.unspool.record.store;

import dev.unspool.base.Failure;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Features;
import dev.unspool.perfdata.SyntheticRecords;
import dev.unspool.record.mapping.LiveTasks;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Begins, finishes and names the files of one recording. */
final class OutputParts {
  interface Maker {
    OutputPart make(OutputFile file) throws IOException;
  }

  private final Storage storage;
  private final OutputName name;
  private final Event first;
  private final Maker maker;
  private final @Nullable Series series;
  private @Nullable OutputFile ready;
  private String path = "";
  private long bytes;
  private long samples;
  private int files;

  /** {@code ready} is the first file, if that has been made. */
  OutputParts(
      Storage storage, OutputName name, @Nullable OutputFile ready, Event first, Maker maker) {
    this.storage = storage;
    this.name = name;
    this.ready = ready;
    this.first = first;
    this.maker = maker;
    series = storage.rotation().isOn() ? new Series(storage.rotation().files()) : null;
  }

  /**
   * For a first file that is far off: a recorder that is killed meanwhile leaves nothing behind.
   */
  void postpone() {
    if (ready != null && !ready.isPipe()) {
      ready.close();
      ready = null;
    }
  }

  /** {@code living} are the tasks that earlier records have described. */
  OutputPart begin(@Nullable LiveTasks living) throws IOException {
    OutputPart part = maker.make(ready != null ? ready : OutputFile.create(storage, name));
    ready = null;
    if (living != null) {
      SyntheticRecords prologue = new SyntheticRecords(first);
      living.addTo(prologue);
      part.write(prologue);
    }
    return part;
  }

  void finish(OutputPart part, Features late) throws IOException {
    part.finish(late);
    bytes += part.writer().size();
    samples += part.samples();
    files++;
    path = series == null ? name.get() : series.add(name.get());
  }

  /** The file that was finished last. */
  String path() {
    return path;
  }

  /** In the finished files. */
  long bytes() {
    return bytes;
  }

  int files() {
    return files;
  }

  long samples() {
    return samples;
  }

  Failure failure(IOException problem) {
    return new Failure(
        "cannot write " + (storage.isStandardOutput() ? "standard output" : name.get()), problem);
  }
}
