package dev.unspool.isa;

import org.jspecify.annotations.Nullable;

/** Reads the code of one binary. Threads may share it. */
public interface Decoder {
  /** Throws {@link dev.unspool.base.Malformed} for an address outside the code. */
  Instruction decode(long address);

  /** The call that would return to this address, if the bytes before it are one. */
  @Nullable Instruction callBefore(long returnAddress);

  /** The frame that the kernel built, if this address is in a signal trampoline. */
  @Nullable SignalFrame signalFrameAt(long address);

  /** The addresses under which a sampled pc may be decoded, the likeliest first. */
  default long[] readings(long pc) {
    return new long[] {pc};
  }

  /** Whether the table of a switch lies right after its jump. */
  default boolean hasTablesInCode() {
    return false;
  }

  /** Whether the calling conventions let a function pop its own arguments. */
  default boolean calleesMayPop() {
    return false;
  }

  /** A bit for each register that a call preserves, by the platform's calling convention. */
  int calleeSaved();

  /** The register that selects a system call. */
  int systemCallRegister();

  /** The system call that ends a thread. */
  int exitCall();
}
