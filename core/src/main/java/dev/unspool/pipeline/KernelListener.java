package dev.unspool.pipeline;

import dev.unspool.elf.Binary;

/** Is told where the kernel's code lay, which the search for its names needs. */
public interface KernelListener {
  KernelListener NONE = new KernelListener() {};

  /** The kernel was loaded with this symbol at this address. */
  default void loaded(String symbol, long address) {}

  /** The kernel itself, a module or a BPF program. */
  default void added(Binary code, long start, long size) {}
}
