package dev.unspool.record.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where and how a recording is stored.
 *
 * @param path or {@link #STANDARD_OUTPUT}
 * @param compression zstd's level, or 0 for none
 * @param cache the build-id cache that gets the sampled binaries, if any
 * @param maxBytes the size of all files at which the recording ends, or 0
 * @param version of the recorder; the file notes it, and {@code commandLine} too
 */
public record Storage(
    String path,
    int compression,
    boolean buildIds,
    @Nullable String cache,
    Rotation rotation,
    Window window,
    long maxBytes,
    String version,
    List<String> commandLine) {
  public static final String STANDARD_OUTPUT = "-";

  /**
   * When to go on in a new file, and how many to keep. Each number is 0 for no limit.
   *
   * @param isOn each file is named for its time, and another can be asked for
   */
  public record Rotation(boolean isOn, long bytes, long millis, int files) {
    public static final Rotation NONE = new Rotation(false, 0, 0, 0);

    boolean isDue(long size, long nanos) {
      return (bytes > 0 && size >= bytes) || (millis > 0 && nanos / 1_000_000 >= millis);
    }
  }

  /**
   * The latest records, which a flight recorder keeps in memory.
   *
   * @param bytes 0 to write all records as they come
   * @param isRecording false if no file is written unless one is asked for, as with {@code top}
   */
  public record Window(long bytes, boolean isRecording) {
    public static final Window NONE = new Window(0, true);

    public boolean isOn() {
      return bytes > 0;
    }
  }

  public boolean isStandardOutput() {
    return path.equals(STANDARD_OUTPUT);
  }
}
