package dev.unspool.isa;

import dev.unspool.base.Failure;
import dev.unspool.isa.aarch64.Aarch64;
import dev.unspool.isa.arm.Arm;
import dev.unspool.isa.x86.I386;
import dev.unspool.isa.x86.X86_64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every architecture that unspool can unwind. */
public final class Architectures {
  private static final List<Architecture> ALL =
      List.of(X86_64.INSTANCE, I386.INSTANCE, Aarch64.INSTANCE, Arm.INSTANCE);

  private Architectures() {}

  public static @Nullable Architecture ofElfMachine(int machine) {
    for (Architecture architecture : ALL) {
      if (architecture.elf().machine() == machine) {
        return architecture;
      }
    }
    return null;
  }

  /** By the name that {@code uname -m} or the JVM gives. */
  public static @Nullable Architecture named(String machine) {
    for (Architecture architecture : ALL) {
      if (architecture.isNamed(machine)) {
        return architecture;
      }
    }
    return null;
  }

  /** For a recording that states none. */
  public static @Nullable Architecture revealedBy(long registerMask) {
    for (Architecture architecture : ALL) {
      if (architecture.isRevealedBy(registerMask)) {
        return architecture;
      }
    }
    return null;
  }

  /** That of this machine. Throws a {@link Failure} if unspool cannot record on it. */
  public static HostArchitecture host() {
    String name = System.getProperty("os.arch");
    if (named(name) instanceof HostArchitecture host) {
      return host;
    }
    throw new Failure("recording works on x86-64 and aarch64, but this is " + name);
  }
}
