package dev.unspool.elf;

import org.jspecify.annotations.Nullable;

/**
 * What a recording says of a file, to tell it from others of its name.
 *
 * @param fingerprint see {@link Fingerprint}
 * @param generation tells apart the files that had one inode, or the processes that had one pid
 * @param wordSize of the process, for the vdso; else 0
 */
public record FileIdentity(
    @Nullable BuildId buildId, long fingerprint, long inode, long generation, int wordSize) {
  public static FileIdentity of(@Nullable BuildId buildId, long fingerprint) {
    return new FileIdentity(buildId, fingerprint, 0, 0, 0);
  }

  /** Whether a file can be checked against it. If not, there is only the path to go by. */
  public boolean isVerifiable() {
    return buildId != null || Fingerprint.isKnown(fingerprint);
  }

  /** Equal for the same file. */
  public String key() {
    return isVerifiable() ? buildId + "-" + fingerprint : inode + "-" + generation + "-" + wordSize;
  }

  /** Where a cache has the file, if it is not under its build id alone. */
  public String cachePath() {
    String hex = Long.toHexString(fingerprint);
    return buildId == null ? ".checksum/" + hex : ".build-id/" + buildId.asPath() + "/elf-" + hex;
  }
}
