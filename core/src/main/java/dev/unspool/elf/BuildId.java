package dev.unspool.elf;

import java.util.HexFormat;

/** The linker's fingerprint of a binary, in lower-case hexadecimal. */
public record BuildId(String hex) {
  /** perf has room for this many bytes, and older versions pad a shorter id with zeros. */
  private static final int RECORDED_BYTES = 20;

  public static BuildId of(byte[] bytes) {
    return new BuildId(HexFormat.of().formatHex(bytes));
  }

  public byte[] bytes() {
    return HexFormat.of().parseHex(hex);
  }

  public boolean matches(BuildId other) {
    return padded().equals(other.padded());
  }

  /** {@code ab/cdef...}, as build-id folders spell it. */
  public String asPath() {
    return hex.length() < 2 ? hex : hex.substring(0, 2) + "/" + hex.substring(2);
  }

  /** Where under a root the build's debug file is installed. */
  public String debugPath() {
    return "/usr/lib/debug/.build-id/" + asPath() + ".debug";
  }

  /** Without the zeros that may have been added to an id of 8 or 16 bytes. */
  public BuildId withoutPadding() {
    for (int bytes = 8; bytes <= 16 && hex.length() == 2 * RECORDED_BYTES; bytes += 8) {
      BuildId shorter = new BuildId(hex.substring(0, 2 * bytes));
      if (shorter.matches(this)) {
        return shorter;
      }
    }
    return this;
  }

  /** As long as perf records it, so that ids that match are equal. */
  public String padded() {
    return (hex + "00".repeat(RECORDED_BYTES)).substring(0, 2 * RECORDED_BYTES);
  }

  @Override
  public String toString() {
    return hex;
  }
}
