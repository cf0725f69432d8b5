package dev.unspool.input;

import dev.unspool.archive.Archive;
import dev.unspool.base.Failure;
import dev.unspool.exchange.Importer;
import dev.unspool.perfdata.PerfData;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** What a merge finds at the path to which it is to write. */
public enum OldOutput {
  /** An empty file, or a profile that unspool wrote. */
  EARLIER_RESULT,
  RECORDING,
  OTHER;

  /** Our pprof profiles start with the empty string, and those of others with another field. */
  private static final byte[] OWN_START = {0x32, 0};

  public static OldOutput of(InputStream content) throws IOException {
    InputStream in = new BufferedInputStream(content);
    in.mark(Importer.PREVIEW);
    byte[] start = in.readNBytes(Long.BYTES);
    in.reset();
    Compression compression = Compression.of(start);
    if (compression != null) {
      try (InputStream plain = compression.unpack(in)) {
        start = plain.readNBytes(Long.BYTES);
      } catch (IOException damaged) {
        return OTHER;
      }
    }
    if (PerfData.startsOne(start) || Archive.startsOne(start)) {
      return RECORDING;
    }
    return start.length == 0 || Arrays.equals(Arrays.copyOf(start, 2), OWN_START)
        ? EARLIER_RESULT
        : OTHER;
  }

  /**
   * Fails unless it may be replaced. A folder of inputs may hold the result of an earlier run,
   * which is left out, lest all count twice.
   */
  public void checkReplaceable(String name, boolean isInAFolderOfInputs) {
    if (this == RECORDING || (this == OTHER && isInAFolderOfInputs)) {
      String what = this == RECORDING ? "a recording" : "an input";
      throw new Failure("-o " + name + " would replace " + what + "; name another file");
    }
  }
}
