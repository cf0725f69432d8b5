package dev.unspool.record.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where and how a recording is stored.
 *
 * @param path or {@link #STANDARD_OUTPUT}
 * @param compression zstd's level, or 0 for none
 * @param cache the build-id cache that gets the sampled binaries, if any
 * @param version of the recorder; the file notes it, and {@code commandLine} too
 */
public record Storage(
    String path,
    int compression,
    boolean buildIds,
    @Nullable String cache,
    Rotation rotation,
    String version,
    List<String> commandLine) {
  public static final String STANDARD_OUTPUT = "-";

  /** When to go on in a new file, and how many to keep. Each is 0 for no limit. */
  public record Rotation(long bytes, long millis, int files) {
    public static final Rotation NONE = new Rotation(0, 0, 0);

    boolean isOn() {
      return bytes > 0 || millis > 0;
    }
  }

  public boolean isStandardOutput() {
    return path.equals(STANDARD_OUTPUT);
  }
}
