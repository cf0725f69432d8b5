package dev.unspool.isa;

import org.jspecify.annotations.Nullable;

/** An architecture whose stacks can be unwound. It is a property of the data, never of the host. */
public enum Architecture {
  X86_64,
  I386,
  AARCH64,
  ARM;

  /** The architecture that {@code uname -m} calls so, if it is one of these. */
  public static @Nullable Architecture named(String machine) {
    return switch (machine) {
      case "x86_64", "amd64" -> X86_64;
      case "i386", "i486", "i586", "i686", "x86" -> I386;
      case "aarch64", "arm64" -> AARCH64;
      default -> machine.startsWith("arm") ? ARM : null;
    };
  }

  /** What a 32-bit or a 64-bit task runs as, under a kernel of this family. */
  public Architecture forTask(boolean is64Bit) {
    return switch (this) {
      case X86_64, I386 -> is64Bit ? X86_64 : I386;
      case AARCH64, ARM -> is64Bit ? AARCH64 : ARM;
    };
  }
}
