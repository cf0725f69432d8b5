package dev.unspool;

import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.stack.SourceFrame;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One function of a stack. A function that was inlined has a frame of its own, which comes before
 * that of its host and has the same address. Frames are equal if all that they tell is.
 */
public final class Frame {
  private record Facts(
      SourceFrame level,
      String binary,
      @Nullable BuildId buildId,
      long address,
      boolean isInlined,
      Binary.Kind kind,
      Origin origin) {}

  private final Facts facts;

  Frame(SourceFrame level, Binary binary, long address, boolean isInlined, Origin origin) {
    SourceFrame told = new SourceFrame(level.function(), level.file(), level.line(), 0, 0);

    facts =
        new Facts(told, binary.name(), binary.buildId(), address, isInlined, binary.kind(), origin);
  }

  /** Returns the function's name as perf shows it, or {@code [unknown]}. */
  public String function() {
    return String.valueOf(facts.level.function());
  }

  /** Returns the source file, if debug information tells it. */
  public Optional<String> file() {
    return Optional.ofNullable(facts.level.file());
  }

  /** Returns the source line, which in a caller is that of the call; 0 if it is not known. */
  public int line() {
    return facts.level.line();
  }

  /** Returns the binary's path, or a name such as {@code [vdso]} or {@code [unknown]}. */
  public String binary() {
    return facts.binary;
  }

  /** Returns the build id that was recorded for the binary, in lower-case hexadecimal. */
  public Optional<String> buildId() {
    return Optional.ofNullable(facts.buildId).map(BuildId::hex);
  }

  /**
   * Returns the place of the instruction, which in a caller lies within the call. For code in a
   * file it is the offset in that file; for other code, such as the kernel's, it is the address in
   * memory. It is 0 where a profile does not keep it.
   */
  public long address() {
    return facts.address;
  }

  /** Returns whether this function was inlined into that of the next frame. */
  public boolean isInlined() {
    return facts.isInlined;
  }

  /** Returns whether the code is the kernel's, a module's or a BPF program's. */
  public boolean isKernel() {
    return facts.kind.isKernel();
  }

  /** Returns how the frame was found. */
  public Origin origin() {
    return facts.origin;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Frame frame && facts.equals(frame.facts);
  }

  @Override
  public int hashCode() {
    return facts.hashCode();
  }

  /** Returns its {@link #function}. */
  @Override
  public String toString() {
    return function();
  }
}
