package dev.unspool.trim;

import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.elf.Fingerprint;
import dev.unspool.elf.Image;
import dev.unspool.elf.Sighting;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.pipeline.MappedBinaries;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/**
 * A file without a build id is judged by whether it is newer than the recording. The trimmed one is
 * newer still, so it notes the answer in its MMAP2 records, as our recorder would have.
 */
final class Fingerprinter {
  private final MappedBinaries binaries;
  private final Map<Binary, Long> known = new HashMap<>();

  Fingerprinter(Header header, Binaries binaries) {
    this.binaries = new MappedBinaries(header, binaries);
  }

  /** {@code out} has the record from {@code start} on. */
  void addTo(ByteBuffer out, int start, MmapRecord mmap) {
    if (mmap.isExecutable() && mmap.hasFile() && mmap.file().fingerprint() == Fingerprint.NONE) {
      Binary binary = binaries.of(mmap, Sighting.in(mmap.pid()));
      long fingerprint = known.computeIfAbsent(binary, Fingerprinter::fingerprintOf);
      if (fingerprint != Fingerprint.NONE) {
        mmap.file().with("", fingerprint).putFingerprint(out, start);
      }
    }
  }

  private static long fingerprintOf(Binary binary) {
    if (binary.buildId() != null) {
      return Fingerprint.NONE;
    }
    Image image = binary.image();
    if (image == null) {
      return binary.isMismatched() ? Fingerprint.UNKNOWN : Fingerprint.NONE;
    }
    // Of a file that has a build id the stripped copy is as good, so its content is not demanded.
    return image.file().buildId() == null ? Fingerprint.of(image.file()) : Fingerprint.NONE;
  }
}
